package io.btx.spark.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.vector.ValueText;
import io.btx.spark.convert.csv.CsvLake;
import io.btx.spark.convert.csv.Fault;
import io.btx.spark.fs.FileSystems;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * The rows that were set aside, as JSON lines, which no spreadsheet takes for formulas. A task
 * knows only the lines of its own pieces, so the driver numbers them at the end.
 */
final class Rejects {
  private static final String SUFFIX = ".rejects";

  /** One task's rejects. */
  static final class Spill implements Closeable {
    private final FileSystem fs;
    private final Path path;
    private @Nullable DataOutputStream out;

    Spill(FileSystem fs, Path partFile) {
      this.fs = fs;
      path = partFile.suffix(SUFFIX);
    }

    void add(int piece, Fault fault) throws IOException {
      if (out == null) {
        out = new DataOutputStream(new BufferedOutputStream(fs.create(path, false)));
      }
      out.writeInt(piece);
      out.writeLong(fault.line());
      Text.writeString(out, fault.column());
      Text.writeString(out, fault.reason());
      Text.writeString(out, fault.text());
    }

    @Override
    public void close() throws IOException {
      if (out != null) {
        out.close();
      }
    }
  }

  private Rejects() {}

  static void gather(List<CsvLake.Finished> parts, Path work, Path file, Configuration conf)
      throws IOException {
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(FileSystems.of(file, conf).create(file, false), UTF_8))) {
      for (CsvLake.Finished part : parts) {
        if (part.result().rejects() > 0) {
          copy(part, new Path(work, part.result().output() + SUFFIX), conf, out);
        }
      }
    }
  }

  private static void copy(CsvLake.Finished part, Path spill, Configuration conf, Writer out)
      throws IOException {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(FileSystems.of(spill, conf).open(spill)))) {
      for (long left = part.result().rejects(); left > 0; left--) {
        CsvLake.Origin origin = part.origins().get(in.readInt());
        Map<String, Object> reject = new LinkedHashMap<>();
        reject.put("file", origin.file().name());
        reject.put("line", origin.linesBefore() + in.readLong());
        reject.put("column", Text.readString(in));
        reject.put("reason", Text.readString(in));
        reject.put("text", Text.readString(in));
        out.write(ValueText.json(reject) + "\n");
      }
    }
  }
}
