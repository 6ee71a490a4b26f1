package io.btx.spark.convert.csv;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One input file.
 *
 * @param name how messages call it
 * @param folder the output folder of its rows; files of different folders never share a part
 * @param constants further columns by name, which have one value, or null, in all its rows
 */
public record CsvFile(
    String uri,
    String name,
    long length,
    boolean compressed,
    String folder,
    Map<String, @Nullable String> constants)
    implements Serializable {}
