package io.btx.spark.convert.csv;

import java.io.IOException;
import java.io.InputStream;

/** Where the files' bytes come from. */
public interface Storage {
  /** The decompressed bytes from this offset on. The offset is 0 for a compressed file. */
  InputStream open(CsvFile file, long offset) throws IOException;
}
