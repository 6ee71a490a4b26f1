package io.btx.format.table;

import io.btx.format.type.Field;
import org.jspecify.annotations.Nullable;
import java.io.Serializable;
/**
 * What a file's header says of a column.
 *
 * @param name distinct among the file's columns
 * @param declared the name, type and notes that the header gives, or null
 * @param settled whether all values are known to fit the declared type; if not, it is only a hint
 */
public record StoredColumn(String name, @Nullable Field declared, boolean settled) implements Serializable {}
