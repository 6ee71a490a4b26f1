package io.btx.format.btx;

import static io.btx.format.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.btx.format.Tables;
import io.btx.format.io.CorruptFileException;
import io.btx.format.io.Input;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.TableFile;
import io.btx.format.table.WriteOptions;
import io.btx.format.testing.Esproc;
import io.btx.format.testing.RandomTable;
import io.btx.format.testing.Rows;
import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BtxInteropTest {
  private static final Schema SIMPLE =
      Schema.of(
          new Field("id", Kind.LONG), new Field("A", Kind.STRING), new Field("at", Kind.TIMESTAMP));

  @TempDir Path folder;

  private Path file() {
    return folder.resolve("t.btx");
  }

  private Esproc written(
      Schema schema, WriteOptions options, List<List<Object>> rows, int segmentRows)
      throws IOException {
    Files.write(file(), Rows.write(Tables.BTX, schema, options, rows, segmentRows));
    return Esproc.on(file());
  }

  private static List<List<Object>> simple(long from, long to, int nanos) {
    return LongStream.range(from, to)
        .mapToObj(id -> row(id, "n" + id / 7, Instant.ofEpochSecond(id, nanos)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void esprocReadsEveryTypeWholeAndInParts(long seed) throws IOException {
    RandomTable table = RandomTable.ofEveryType(seed, 900);
    Esproc esproc = written(table.schema(), WriteOptions.DEFAULT, table.rows(), 130);
    List<List<Object>> expected = Esproc.view(table.schema(), table.rows());
    assertThat(esproc.rows("f.import@b()")).isEqualTo(expected);
    for (int parts : new int[] {2, 3, 50}) {
      assertThat(
              IntStream.rangeClosed(1, parts)
                  .mapToObj(k -> esproc.rows("f.cursor@b(;" + k + ":" + parts + ").fetch()"))
                  .flatMap(List::stream)
                  .toList())
          .isEqualTo(expected);
    }
  }

  @Test
  void esprocCountsSkipsAndSearches() throws IOException {
    List<List<Object>> rows = simple(0, 10_000, 0);
    Esproc esproc = written(SIMPLE, WriteOptions.DEFAULT.withKey("id"), rows, 777);
    assertThat(esproc.eval("f.cursor@b().skip()")).isEqualTo(10_000);
    for (int skipped : new int[] {1, 777, 5000, 9999}) {
      assertThat(esproc.run("c=f.cursor@b()", "c.skip(" + skipped + ")").rows("c.fetch@x(1)"))
          .containsExactly(rows.get(skipped));
    }
    assertThat(esproc.rows("f.iselect@b([5,4321,9999],id).fetch()"))
        .containsExactly(rows.get(5), rows.get(4321), rows.get(9999));
    assertThat(esproc.rows("f.iselect@b(770:790,id).fetch()")).isEqualTo(rows.subList(770, 791));
    assertThat(esproc.rows("f.cursor@bm(;2).fetch().sort(id)")).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 5000})
  void ourDigitsOutliveEsprocsAppends(int ours) throws IOException {
    List<List<Object>> rows = new ArrayList<>(simple(0, ours, 123_456_000));
    Esproc esproc = written(SIMPLE, WriteOptions.DEFAULT, rows, 1000);
    for (int added : new int[] {2, 30_000}) {
      List<List<Object>> more = simple(rows.size(), rows.size() + added, 0);
      esproc.setTable("more", SIMPLE.names(), more).run("f.export@ab(more)");
      rows.addAll(more);
      assertThat(Rows.read(Tables.open(file()))).isEqualTo(rows);
      assertThat(esproc.rows("f.import@b()")).isEqualTo(Esproc.view(SIMPLE, rows));
    }
    try (TableFile file = Tables.open(file())) {
      assertThat(Tables.schema(file)).isEqualTo(SIMPLE);
      assertThat(file.statistics(new ColumnRequest(0, Type.of(Kind.LONG)))).isNull();
    }
  }

  @Test
  void anAppendOfAnotherTypeWidensOnlyItsColumn() throws IOException {
    Schema schema = Schema.of(new Field("n", Kind.LONG), new Field("small", Kind.SHORT));
    written(schema, WriteOptions.DEFAULT, List.of(row(1L, 2)), 10)
        .setTable("more", schema.names(), List.of(row(0.5, 3)))
        .run("f.export@ab(more)");
    try (TableFile file = Tables.open(file())) {
      assertThat(Tables.schema(file))
          .isEqualTo(Schema.of(new Field("n", Kind.DOUBLE), new Field("small", Kind.SHORT)));
      assertThat(Rows.read(file)).containsExactly(row(1.0, 2), row(0.5, 3));
    }
  }

  @Test
  void noGroupIsCutAndEsprocAppendsGroups() throws IOException {
    List<List<Object>> rows = new ArrayList<>(simple(0, 20_000, 1000));
    Esproc esproc =
        written(SIMPLE, WriteOptions.DEFAULT.withSegmentBy("A"), rows, Integer.MAX_VALUE);
    List<Set<Object>> groups =
        IntStream.rangeClosed(1, 5)
            .mapToObj(
                k ->
                    esproc.rows("f.cursor@b(A;" + k + ":5).fetch()").stream()
                        .map(row -> row.get(0))
                        .collect(Collectors.toSet()))
            .toList();
    assertThat(groups).noneMatch(Set::isEmpty);
    assertThat(groups.stream().flatMap(Set::stream).toList()).doesNotHaveDuplicates();
    List<List<Object>> more = simple(21_000, 30_000, 0);
    esproc.setTable("more", SIMPLE.names(), more).run("f.export@ab(more;A)");
    rows.addAll(more);
    assertThat(Rows.read(Tables.open(file()))).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "f.export@b(rows)",
        "f.export@z(rows)",
        "f.export@b(rows.cursor())",
        "f.export@b(rows;c0)",
        "rows.cursor().select(false;f).fetch()"
      })
  void weReadWhatEsprocWrites(String export) throws IOException {
    List<Type> types =
        Stream.of(
                Kind.INT,
                Kind.LONG,
                Kind.DOUBLE,
                Kind.STRING,
                Kind.BOOLEAN,
                Kind.BINARY,
                Kind.SERIAL,
                Kind.DATE,
                Kind.TIME,
                Kind.TIMESTAMP)
            .map(Type::of)
            .collect(Collectors.toList());
    types.addAll(
        List.of(
            Type.decimal(38, 3),
            Type.list(Type.of(Kind.INT)),
            Type.struct(List.of(new Field("x", Kind.STRING)))));
    for (int rows : new int[] {40, 3000}) {
      RandomTable table = RandomTable.of(export.length() + rows, rows, types);
      Files.deleteIfExists(file());
      Esproc esproc =
          Esproc.on(file()).setTable("rows", table.schema().names(), table.rows()).run(export);
      for (int bufferBytes : new int[] {1, 1000, 1 << 20}) {
        try (TableFile file =
            Tables.open(Input.open(file()), ReadOptions.DEFAULT.withBufferBytes(bufferBytes))) {
          assertThat(Rows.read(file, table.schema()))
              .hasSize(rows)
              .isEqualTo(esproc.rows("f.import@b()"));
          assertThat(Tables.schema(file).fields())
              .extracting(field -> field.type().kind())
              .isEqualTo(types.stream().map(Type::kind).toList());
        }
      }
    }
  }

  @Test
  void mixedColumnsAreTypedFromAllTheirValues() throws IOException {
    List<List<Object>> rows = new ArrayList<>(Collections.nCopies(3000, row(1, 1, 1, 1, 1, null)));
    rows.add(row(3_000_000_000L, 0.5, new BigDecimal("2.25"), "x", (1L << 53) + 1, null));
    rows.add(row(1, 1L, 1L, LocalDate.of(2024, 1, 2), 0.5, null));
    Esproc.on(file())
        .setTable("rows", List.of("a", "b", "c", "d", "e", "f"), rows)
        .run("f.export@b(rows)");
    try (TableFile file = Tables.open(file())) {
      assertThat(Tables.schema(file).fields())
          .extracting(Field::toString)
          .containsExactly(
              "a:long", "b:double", "c:decimal(18,2)", "d:string", "e:string", "f:string");
      assertThat(Rows.read(file).get(3000))
          .containsExactly(
              3_000_000_000L, 0.5, new BigDecimal("2.25"), "x", "9007199254740993", null);
    }
  }

  @Test
  void anAppendedStreamIsReadPastItsWrongCount() throws IOException {
    Esproc.on(file())
        .run(
            "to(30).new(~:id).cursor().select(false;f).fetch()",
            "f.export@ab(to(31,35).new(~:id))");
    assertThat(Rows.read(Tables.open(file()))).hasSize(35);
  }

  @Test
  void aFileOfEsprocsThatIsCutOrUnfinishedIsRefused() throws IOException {
    for (String export : List.of("f.export@b(to(10).new(~:id))", "f.export@z(to(10).new(~:id))")) {
      Esproc.on(file()).run(export);
      byte[] whole = Files.readAllBytes(file());
      assertThatThrownBy(() -> Rows.read(Rows.open(Arrays.copyOf(whole, whole.length - 1))))
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContainingAll("memory-file", "offset", "cut short");
    }
    byte[] whole = Files.readAllBytes(file());
    assertThatThrownBy(() -> Rows.open(Arrays.copyOf(whole, whole.length + 2)))
        .hasMessageContaining("cut the file to " + whole.length + " bytes");
  }
}
