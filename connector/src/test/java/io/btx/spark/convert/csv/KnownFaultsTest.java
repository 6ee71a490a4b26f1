package io.btx.spark.convert.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small lakes that other converters get wrong. */
class KnownFaultsTest {
  private static final List<Field> INTS =
      List.of(new Field("k", Kind.INT), new Field("n", Kind.INT));

  private static Parsed lake(String name) throws IOException {
    return lake(name, setup -> {});
  }

  private static Parsed lake(String name, Consumer<Parsed.Setup> changes) throws IOException {
    List<byte[]> files = new ArrayList<>();
    try (Stream<Path> paths = Files.list(Path.of("src/test/resources/csv", name))) {
      for (Path path : paths.sorted().toList()) {
        files.add(Files.readAllBytes(path));
      }
    }
    return Parsed.ofBytes(changes, files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          leading-zeros | code:string n:long [[00417, 1], [90210, 2]]
          big-ints | id:decimal(38,0) amt:decimal(18,2) [[90071992547409931234, 1234567890123456.78], [90071992547409931235, 0.10]]
          column-order | sku:string bin:string [[bolt, east], [nut, west]]
          schema-drift | k:long w:decimal(18,1) h:long [[1, 5.0, null], [2, 6.5, 9]]
          utf16-bom | k:long v:string [[1, é], [2, 上], [3, z]]
          dates | d:date part:string [[2025-03-04, 12-11-10], [2025-03-25, 10-10-10]]
          headers | column_1:long v:long V_2:long v_3:long [[1, 2, 3, 4]]
          """)
  void givesTheRightTable(String name, String table) throws IOException {
    assertThat(lake(name).table()).isEqualTo(table);
  }

  @Test
  void lateFractionWidensEarlierRows() throws IOException {
    List<String> values = lake("late-value").column(0);
    assertThat(values).hasSize(30_001);
    assertThat(values.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add))
        .isEqualByComparingTo("30002.6");
  }

  @Test
  void quotesHoldAnything() throws IOException {
    assertThat(lake("quotes-multiline").column(1))
        .containsExactly("up\ndown", "6\" nail, bent", "D:\\tmp\\", "end");
  }

  @Test
  void emptyNullAndNaDiffer() throws IOException {
    assertThat(lake("empty-vs-null").column(1)).containsExactly("", null, "NA");
  }

  @ParameterizedTest
  @CsvSource({"gbk, GBK, 1", "cp1252, windows-1252, 2"})
  void otherCharsetsNeedTheFlag(String name, String charset, int line) throws IOException {
    assertThatThrownBy(() -> lake(name))
        .isInstanceOf(CsvException.class)
        .hasMessageContainingAll("1.csv, line " + line, "--encoding");
    String text =
        Files.readString(
            Path.of("src/test/resources/csv", name, "a.csv"),
            java.nio.charset.Charset.forName(charset));
    assertThat(lake(name, setup -> setup.encoding = charset).table())
        .isEqualTo(Parsed.of(text).table());
  }

  @Test
  void badValueIsNamedOrSetAside() throws IOException {
    assertThatThrownBy(() -> lake("bad-value", setup -> setup.declared = INTS))
        .hasMessageContainingAll("1.csv, line 3, column `n`", "seven", "--rejects");
    Parsed kept =
        lake(
            "bad-value",
            setup -> {
              setup.declared = INTS;
              setup.setAside = true;
            });
    assertThat(kept.table()).isEqualTo("k:int n:int [[1, 7]]");
    assertThat(kept.rejects())
        .map(fault -> fault.line() + " " + fault.text())
        .containsExactly("3 2,seven", "4 3,8,extra");
  }

  @Test
  void renamesAreReported() throws IOException {
    assertThat(lake("headers").outcome().renames())
        .containsExactly("(blank) -> column_1", "V -> V_2", "v -> v_3");
  }
}
