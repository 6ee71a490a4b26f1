package io.btx.spark.cli;

import io.btx.format.Tables;
import io.btx.format.io.Input;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.TableFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The files that a command examines. Local ones are opened without Hadoop, which is slow to load.
 */
final class TablePaths {
  /** A file that can be opened. */
  interface Opener {
    Input open() throws IOException;
  }

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "btx or ctx files, or folders of them; local paths or Hadoop URIs.")
  List<String> paths = new ArrayList<>();

  @Option(
      names = "--esproc-time-zone",
      paramLabel = "ZONE",
      description = "The zone of the esProc that wrote the files. Default: UTC.")
  ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--attached-table",
      paramLabel = "NAME",
      description = "An attached table of a ctx, in place of its base table.")
  String attachedTable = "";

  TableFile open(Opener file) throws IOException {
    return Tables.open(
        file.open(), ReadOptions.DEFAULT.withEsprocZone(zone).withAttachedTable(attachedTable));
  }

  /** In name order within each path. */
  List<Opener> files() throws IOException {
    List<Opener> files = new ArrayList<>();
    for (String path : paths) {
      List<Opener> found =
          path.matches("[a-zA-Z][\\w+.-]+:/.*") ? RemoteFiles.list(path) : local(Path.of(path));
      if (found.isEmpty()) {
        throw new FileNotFoundException(
            "There is no btx or ctx file at " + path + ". Check the path");
      }
      files.addAll(found);
    }
    return files;
  }

  private static List<Opener> local(Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      return Files.exists(root) ? List.of(() -> Input.open(root)) : List.of();
    }
    List<Opener> files = new ArrayList<>();
    try (Stream<Path> entries = Files.list(root)) {
      for (Path entry : entries.sorted().toList()) {
        if (isWanted(entry.getFileName().toString(), Files.isDirectory(entry))) {
          files.addAll(local(entry));
        }
      }
    }
    return files;
  }

  /** Whether an entry of a folder belongs to the table, as Spark sees it. */
  static boolean isWanted(String name, boolean folder) {
    return !name.matches("\\..*|_[^=]*") && (folder || name.matches("(?i).*\\.[bc]tx"));
  }
}
