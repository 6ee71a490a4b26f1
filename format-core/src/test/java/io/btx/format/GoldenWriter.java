package io.btx.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.table.TableFormat;
import io.btx.format.table.WriteOptions;
import io.btx.format.testing.RandomTable;
import io.btx.format.testing.Rows;
import io.btx.format.vector.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/**
 * Writes this version's golden files, which {@link FixtureTest} then holds every later version to.
 */
public final class GoldenWriter {
  private GoldenWriter() {}

  /** Takes the path of the files without its extension, such as fixtures/golden/0.1.0. */
  public static void main(String[] arguments) throws IOException {
    RandomTable table = RandomTable.ofEveryType(11, 300);
    WriteOptions options =
        WriteOptions.DEFAULT
            .withKey("c5")
            .withBloomFilters("c4", "c8")
            .withEsprocZone(ZoneId.of("+08:00"));
    for (TableFormat format : List.of(Tables.BTX, Tables.CTX)) {
      Files.write(
          Path.of(arguments[0] + "." + format.name()),
          Rows.write(format, table.schema(), options, table.rows(), 280),
          StandardOpenOption.CREATE_NEW);
    }
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(Path.of(arguments[0] + ".expected.jsonl.gz")))) {
      for (List<Object> row : table.rows()) {
        Map<String, Object> named = new LinkedHashMap<>();
        table.schema().names().forEach(name -> named.put(name, row.get(named.size())));
        out.write((ValueText.json(named) + "\n").getBytes(UTF_8));
      }
    }
  }
}
