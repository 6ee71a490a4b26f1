package io.btx.spark.write;

import io.btx.format.table.TableFormat;
import io.btx.spark.bridge.Scala;
import io.btx.spark.fs.FileSystems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Files that a write replaces. They are listed before it commits, and deleted only after. */
public final class OldFiles {
  private static final int ATTEMPTS = 3;
  private static final int NAMED_IN_ERROR = 5;

  private final List<Path> files = new ArrayList<>();

  /** Each after those inside it. They go only if nothing new has arrived in them. */
  private final List<Path> folders = new ArrayList<>();

  /** Adds what a folder holds now, apart from the work of a running job and its success marker. */
  public void addContents(FileSystem fs, Path folder) throws IOException {
    for (FileStatus entry : fs.listStatus(folder)) {
      String name = entry.getPath().getName();
      if (name.equals("_SUCCESS")
          || name.equals("_temporary")
          || name.startsWith("__magic")
          || name.startsWith(".spark-staging")) {
        continue;
      }
      if (entry.isDirectory()) {
        addContents(fs, entry.getPath());
        folders.add(entry.getPath());
      } else {
        files.add(entry.getPath());
      }
    }
  }

  /** Adds the side files, such as esProc's indexes and supplement, of one table file. */
  public void addSideFiles(FileSystem fs, Path table, TableFormat format) throws IOException {
    Arrays.stream(fs.listStatus(table.getParent()))
        .map(FileStatus::getPath)
        .filter(path -> table.getName().equals(format.ownerOf(path.getName())))
        .forEach(files::add);
  }

  /** Takes files with these names off the list. */
  void keep(Set<String> names) {
    files.removeIf(file -> names.contains(file.getName()));
  }

  /** Deletes all it can, and then names what is left. */
  public void delete(Configuration conf) throws IOException {
    List<Path> left = new ArrayList<>();
    IOException cause = null;
    for (Path file : files) {
      try {
        deleteFile(file, conf);
      } catch (IOException e) {
        left.add(file);
        cause = e;
      }
    }
    if (cause != null) {
      throw new IOException(
          "The new data is complete, but "
              + left.size()
              + " old files could not be deleted, so both are visible. Delete them, or overwrite"
              + " again: "
              + left.stream().limit(NAMED_IN_ERROR).map(FileSystems::display).toList(),
          cause);
    }
    for (Path folder : folders) {
      retrying(
          () -> {
            FileSystem fs = folder.getFileSystem(conf);
            return fs.exists(folder)
                && fs.listStatus(folder).length == 0
                && fs.delete(folder, false);
          });
    }
  }

  static void deleteFile(Path file, Configuration conf) throws IOException {
    retrying(
        () -> {
          FileSystem fs = file.getFileSystem(conf);
          if (!fs.delete(file, false) && fs.exists(file)) {
            throw new IOException("Cannot delete " + FileSystems.display(file));
          }
          return true;
        });
  }

  /**
   * Past the point of no return, giving up on a passing fault would leave two generations of data.
   */
  static void retrying(Scala.Io<Boolean> step) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        step.call();
        return;
      } catch (IOException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}
