package io.btx.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.btx.format.query.Comparison;
import io.btx.format.query.Predicate;
import io.btx.format.query.Query;
import io.btx.format.query.TableScan;
import io.btx.format.table.TableFile;
import io.btx.format.table.TableWriter;
import io.btx.format.table.WriteOptions;
import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.vector.Values;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the snippets of docs/core.md, and checks that they stand there as they do here. */
class DocumentedExampleTest {
  @Test
  void theExamplesWork(@TempDir Path folder) throws IOException {
    Path path = folder.resolve("people.ctx");
    write(path);
    List<Object> rows = new ArrayList<>();
    try (TableFile file = Tables.open(path)) {
      Schema schema = Tables.schema(file);
      Tables.forEachRow(file, schema, rows::add);
    }
    assertThat(rows).containsExactly(List.of(1L, "Ann"), Arrays.asList(2L, null));

    long sum = 0;
    try (TableFile file = Tables.open(path)) {
      Schema ids = Tables.schema(file).select("id");
      Vector one = Values.vectorOf(ids.field(0).type(), 1L);
      TableScan scan =
          TableScan.of(file, Query.of(ids).where(Predicate.compare(0, Comparison.GREATER, one)));
      while (scan.next()) {
        sum += Arrays.stream(scan.compact(0).values(), 0, scan.selection().count()).sum();
      }
    }
    assertThat(sum).isEqualTo(2);
  }

  private static void write(Path path) throws IOException {
    Schema schema = Schema.of(new Field("id", Kind.LONG), new Field("name", Kind.STRING));
    try (TableWriter writer = Tables.CTX.create(schema, WriteOptions.DEFAULT.withKey("id"));
        OutputStream out = Files.newOutputStream(path)) {
      writer.write(1L, "Ann");
      writer.write(2L, null);
      writer.finish(out);
    }
  }

  @Test
  void theDocumentShowsThem() throws IOException {
    String source =
        Files.readString(Path.of("src/test/java/io/btx/format/DocumentedExampleTest.java"))
            .replaceAll("\\s", "");
    List<String> snippets =
        java.util.regex.Pattern.compile("(?s)```java(.*?)```")
            .matcher(Files.readString(Path.of("../docs/core.md")))
            .results()
            .map(match -> match.group(1).replaceAll("\\s", ""))
            .toList();
    assertThat(snippets).hasSize(3).allMatch(source::contains);
  }
}
