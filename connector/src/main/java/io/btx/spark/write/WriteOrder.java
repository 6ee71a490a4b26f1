package io.btx.spark.write;

import io.btx.format.table.WriteOptions;
import io.btx.spark.options.Setting;
import io.btx.spark.options.TableOptions;
import java.util.List;

/**
 * How the options {@code key} and {@code segmentBy} want rows arranged.
 *
 * @param sort the columns to sort each file by
 * @param ranges the leading ones of those, by whose ranges rows are dealt to files
 */
public record WriteOrder(List<String> sort, List<String> ranges) {
  public static WriteOrder of(TableOptions options, List<String> dataColumns) {
    WriteOptions given = options.writeOptions(dataColumns);
    if (given.segmentBy().isEmpty()) {
      return new WriteOrder(given.key(), given.key());
    } else if (!given.key().isEmpty() && !given.key().get(0).equals(given.segmentBy())) {
      throw new IllegalArgumentException(
          "The option "
              + Setting.SEGMENT_BY.key()
              + " must name the first column of the key, `"
              + given.key().get(0)
              + "`");
    }
    List<String> group = List.of(given.segmentBy());
    return new WriteOrder(given.key().isEmpty() ? group : given.key(), group);
  }
}
