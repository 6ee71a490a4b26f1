package io.btx.format.table;

import io.btx.format.type.Field;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a file's header says of a column.
 *
 * @param name distinct among the file's columns
 * @param declared the name, type and notes that the header gives, or null
 * @param settled whether all values are known to fit the declared type; if not, it is only a hint
 */
public record StoredColumn(String name, @Nullable Field declared, boolean settled)
    implements Serializable {}
