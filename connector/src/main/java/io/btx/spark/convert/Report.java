package io.btx.spark.convert;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a conversion did.
 *
 * @param format the output's
 * @param partitionBy the columns that are folders
 * @param firstRows some rows as read back from the output, in the order of the columns
 * @param rejectsFile where the rejected rows are, or null if none was written
 * @param notes what was left out or deserves a look
 */
public record Report(
    String format,
    List<Column> columns,
    List<String> partitionBy,
    long rows,
    Size input,
    Size output,
    List<List<@Nullable String>> firstRows,
    List<String> renames,
    long rejects,
    @Nullable String rejectsFile,
    List<String> notes) {

  /** A column, its SQL type, and the reason for that. */
  public record Column(String name, String type, String why) {}

  /** How much some files take. */
  public record Size(int files, long bytes) {}
}
