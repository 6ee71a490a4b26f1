package io.btx.spark.convert;

import static java.util.Objects.requireNonNull;

import io.btx.spark.convert.csv.CsvFile;
import io.btx.spark.convert.csv.Storage;
import io.btx.spark.fs.FileSystems;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** Opens CSV files through Hadoop's file systems and codecs, and reports the stored bytes read. */
final class HadoopStorage implements Storage {
  private final Configuration conf;
  private final java.util.function.LongConsumer onRead;
  private @Nullable CompressionCodecFactory codecs;

  HadoopStorage(Configuration conf, java.util.function.LongConsumer onRead) {
    this.conf = conf;
    this.onRead = onRead;
  }

  synchronized @Nullable CompressionCodec codecOf(Path file) {
    if (codecs == null) {
      codecs = new CompressionCodecFactory(conf);
    }
    String name = file.getName();
    return name.contains(".")
        ? codecs.getCodec(
            new Path("/x" + name.substring(name.lastIndexOf('.')).toLowerCase(Locale.ROOT)))
        : null;
  }

  @Override
  public InputStream open(CsvFile file, long offset) throws IOException {
    Path path = new Path(file.uri());
    FSDataInputStream stored = FileSystems.of(path, conf).open(path);
    try {
      if (offset > 0) {
        stored.seek(offset);
      }
      InputStream counted =
          new ProxyInputStream(stored) {
            @Override
            protected void afterRead(int bytes) {
              onRead.accept(Math.max(0, bytes));
            }
          };
      return file.compressed() ? requireNonNull(codecOf(path)).createInputStream(counted) : counted;
    } catch (IOException | RuntimeException e) {
      try (stored) {
        throw new IOException("Cannot open " + file.name() + ": " + e.getMessage(), e);
      }
    }
  }
}
