package io.btx.spark.read;

import io.btx.format.table.TableFile;
import io.btx.format.table.TableFormat;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A folder with one file per column, read as one table. */
final class ColumnFolder {
  private ColumnFolder() {}

  static boolean isFirst(Path path, Configuration conf) throws IOException {
    throw new UnsupportedOperationException();
  }

  static TableFile open(
      TableFile first, Path path, TableFormat format, Configuration conf, AtomicLong bytesRead)
      throws IOException {
    throw new UnsupportedOperationException();
  }
}
