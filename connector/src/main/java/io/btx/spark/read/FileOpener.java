package io.btx.spark.read;

import static java.util.Objects.requireNonNull;

import io.btx.format.Tables;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.TableFile;
import io.btx.format.table.TableFormat;
import io.btx.spark.fs.HadoopInput;
import io.btx.spark.options.Setting;
import io.btx.spark.options.TableOptions;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Knows which listed files are tables, and opens them. It is small, so it can go to every task.
 *
 * @param named the names of the files that were given by their own path, which are never side files
 */
public record FileOpener(String formatName, TableOptions options, Set<String> named)
    implements Serializable {
  /** For a read of these paths. A glob's matches come as many paths, and do not count as named. */
  public static FileOpener of(TableFormat format, TableOptions options, List<Path> roots) {
    return new FileOpener(
        format.name(), options, roots.size() == 1 ? Set.of(roots.get(0).getName()) : Set.of());
  }

  private TableFormat format() {
    return requireNonNull(Tables.named(formatName));
  }

  /** False for a file that is read as part of another, or that holds no rows of the table. */
  boolean isTable(Path path, Configuration conf) throws IOException {
    if (options.isOn(Setting.COLUMN_FILES)) {
      return ColumnFolder.isFirst(path, conf);
    }
    return format().ownerOf(path.getName()) == null || named.contains(path.getName());
  }

  /** Those of one folder's files that are tables. */
  Set<Path> tables(List<Path> files, Configuration conf) throws IOException {
    Set<Path> tables = new HashSet<>();
    for (Path file : files) {
      if (isTable(file, conf)) {
        tables.add(file);
      }
    }
    return tables;
  }

  /** An open table, and the input of the file that stands for it. */
  record Opened(TableFile file, HadoopInput input) implements Closeable {
    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  Opened open(Path path, Configuration conf, AtomicLong bytesRead) throws IOException {
    HadoopInput input = HadoopInput.open(path, conf, bytesRead);
    ReadOptions readOptions = options.readOptions(input.isLocal());
    TableFile file = format().open(input, readOptions);
    return new Opened(
        options.isOn(Setting.COLUMN_FILES)
            ? ColumnFolder.open(file, path, format(), conf, bytesRead)
            : file,
        input);
  }

  Opened open(Path path, Configuration conf) throws IOException {
    return open(path, conf, new AtomicLong());
  }
}
