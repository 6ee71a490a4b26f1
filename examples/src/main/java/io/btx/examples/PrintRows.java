package io.btx.examples;

import io.btx.format.Tables;
import io.btx.format.table.TableFile;
import java.io.IOException;
import java.nio.file.Path;

/** Prints the rows of a btx or ctx file with btx-format-core alone. */
public final class PrintRows {
  private PrintRows() {}

  public static void main(String[] args) throws IOException {
    try (TableFile file = Tables.open(Path.of(args[0]))) {
      Tables.forEachRow(
          file,
          Tables.schema(file),
          row -> {
            System.out.println(row);
            return true;
          });
    }
  }
}
