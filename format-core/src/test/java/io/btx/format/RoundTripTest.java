package io.btx.format;

import static io.btx.format.testing.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.btx.format.io.ValueMismatchException;
import io.btx.format.table.FileProfile;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.TableFile;
import io.btx.format.table.TableFormat;
import io.btx.format.table.WriteOptions;
import io.btx.format.testing.MemoryInput;
import io.btx.format.testing.RandomTable;
import io.btx.format.testing.Rows;
import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
  static List<TableFormat> formats() {
    return List.of(Tables.BTX, Tables.CTX);
  }

  @Property(tries = 40, seed = "1")
  void everyValueComesBackExactly(
      @ForAll long seed,
      @ForAll @IntRange(max = 700) int rows,
      @ForAll @IntRange(min = 3, max = 600) int segmentRows,
      @ForAll WriteOptions.Compression compression,
      @ForAll boolean zoned)
      throws IOException {
    RandomTable table = RandomTable.ofEveryType(seed, rows);
    WriteOptions options =
        WriteOptions.DEFAULT
            .withCompression(compression)
            .withEsprocZone(ZoneId.of(zoned ? "+05:45" : "Z"));
    for (TableFormat format : formats()) {
      TableFile file =
          Rows.open(Rows.write(format, table.schema(), options, table.rows(), segmentRows));
      file.verifyStructure();
      assertThat(FileProfile.needsScan(file)).isFalse();
      assertThat(Tables.schema(file)).isEqualTo(table.schema());
      assertThat(Rows.read(file)).isEqualTo(Rows.comparableRows(table.rows()));
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aFileLargerThanTheSpoolsMemoryComesBack(TableFormat format, @TempDir Path spool)
      throws IOException {
    Random random = new Random(2);
    Schema schema = Schema.of(new Field("id", Kind.LONG), new Field("noise", Kind.BINARY));
    List<List<Object>> rows =
        LongStream.range(0, 150_000)
            .mapToObj(id -> row(id, RandomTable.value(Type.of(Kind.BINARY), 3, random)))
            .toList();
    byte[] file = Rows.write(format, schema, WriteOptions.DEFAULT.withSpoolDirectory(spool), rows);
    assertThat(file.length).isGreaterThan(16 << 20);
    assertThat(Rows.read(Rows.open(file))).isEqualTo(Rows.comparableRows(rows));
    assertThat(spool).isEmptyDirectory();
    assertThatThrownBy(
            () ->
                Rows.write(
                    format,
                    schema,
                    WriteOptions.DEFAULT.withSpoolDirectory(spool.resolve("gone")),
                    rows))
        .hasMessageContainingAll("Cannot spool to", "gone");
  }

  @ParameterizedTest
  @MethodSource("formats")
  void datesSurviveAnyEsprocZone(TableFormat format) throws IOException {
    Schema schema = Schema.of(new Field("day", Kind.DATE));
    List<List<Object>> rows =
        LongStream.concat(
                LongStream.range(-1000, 4000).map(i -> i * 7 - 6000),
                LongStream.of(
                    Integer.MIN_VALUE,
                    Integer.MAX_VALUE,
                    -141_427,
                    -141_438,
                    -38_753,
                    -38_754,
                    -719_162))
            .mapToObj(day -> row(LocalDate.ofEpochDay(day)))
            .toList();
    for (String zone :
        List.of(
            "Asia/Shanghai",
            "America/New_York",
            "Australia/Sydney",
            "Pacific/Kiritimati",
            "America/Sao_Paulo")) {
      byte[] file =
          Rows.write(
              format, schema, WriteOptions.DEFAULT.withEsprocZone(ZoneId.of(zone)), rows, 500);
      assertThat(Rows.read(Rows.open(file))).as(zone).isEqualTo(rows);
      assertThat(
              Rows.read(
                  Tables.open(
                      new MemoryInput(file), ReadOptions.DEFAULT.withEsprocZone(ZoneId.of(zone)))))
          .as(zone)
          .isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void theExtremeTimestampsComeBack(TableFormat format) throws IOException {
    List<List<Object>> rows =
        LongStream.of(Long.MIN_VALUE, -1, 0, 1, Long.MAX_VALUE)
            .mapToObj(micros -> row(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)))
            .toList();
    for (int segmentRows : new int[] {1, 5}) {
      assertThat(
              Rows.read(
                  Rows.open(
                      Rows.write(
                          format,
                          Schema.of(new Field("at", Kind.TIMESTAMP)),
                          WriteOptions.DEFAULT,
                          rows,
                          segmentRows))))
          .isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void whatEsprocCannotHoldIsRefusedByColumnAndRow(TableFormat format) {
    List<List<Object>> missingDay =
        List.of(row(LocalDate.of(2020, 1, 1)), row(LocalDate.of(1582, 10, 10)));
    assertThatThrownBy(
            () ->
                Rows.write(
                    format,
                    Schema.of(new Field("born", Kind.DATE)),
                    WriteOptions.DEFAULT,
                    missingDay))
        .isInstanceOf(ValueMismatchException.class)
        .hasMessageContainingAll("`born`", "row 2", "1582-10-10");
    List<List<Object>> skippedHour = List.of(row(LocalDateTime.of(2023, 3, 12, 2, 30)));
    assertThatThrownBy(
            () ->
                Rows.write(
                    format,
                    Schema.of(new Field("at", Kind.TIMESTAMP_NTZ)),
                    WriteOptions.DEFAULT.withEsprocZone(ZoneId.of("America/New_York")),
                    skippedHour))
        .hasMessageContainingAll("`at`", "does not exist in America/New_York");
  }

  @ParameterizedTest
  @MethodSource("formats")
  void valuesWidenExactlyOrNotAtAll(TableFormat format) throws IOException {
    Schema schema =
        Schema.of(
            new Field("n", Kind.LONG),
            new Field("at", Kind.TIMESTAMP),
            new Field("price", Type.decimal(9, 2)));
    Instant at = Instant.parse("2024-02-29T01:02:03.000004Z");
    List<List<Object>> rows =
        List.of(
            row(7L, at, new BigDecimal("1.50")),
            row((1L << 53) + 1, null, new BigDecimal("-1234567.89")));
    TableFile file = Rows.open(Rows.write(format, schema, WriteOptions.DEFAULT, rows));
    Schema wider =
        Schema.of(
            new Field("n", Type.decimal(20, 1)),
            new Field("at", Kind.STRING),
            new Field("price", Type.decimal(12, 4)));
    assertThat(Rows.read(file, wider).get(0))
        .containsExactly(new BigDecimal("7.0"), at.toString(), new BigDecimal("1.5000"));
    for (Field narrower :
        List.of(
            new Field("n", Kind.INT),
            new Field("n", Kind.DOUBLE),
            new Field("price", Type.decimal(8, 2)),
            new Field("price", Type.decimal(9, 1)))) {
      assertThatThrownBy(() -> Rows.read(file, Schema.of(narrower)))
          .isInstanceOf(ValueMismatchException.class)
          .hasMessageContainingAll("memory-file", "`" + narrower.name() + "`", "row 2");
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void prunedStructsKeepTheirSubMilliseconds(TableFormat format) throws IOException {
    Type both =
        Type.struct(List.of(new Field("a", Kind.TIMESTAMP), new Field("b", Kind.TIMESTAMP)));
    Instant first = Instant.ofEpochSecond(5, 1000);
    Instant second = Instant.ofEpochSecond(6, 2000);
    byte[] file =
        Rows.write(
            format,
            Schema.of(new Field("s", Type.list(both))),
            WriteOptions.DEFAULT,
            List.of(row(List.of(Map.of("a", first, "b", second)))));
    Schema pruned =
        Schema.of(new Field("s", Type.list(Type.struct(List.of(new Field("b", Kind.TIMESTAMP))))));
    assertThat(Rows.read(Rows.open(file), pruned))
        .containsExactly(row(List.of(Map.of("b", second))));
  }

  @Test
  void eachFormatNamesTheOther() throws IOException {
    Schema schema = Schema.of(new Field("a", Kind.INT));
    byte[] btx = Rows.write(Tables.BTX, schema, WriteOptions.DEFAULT, List.of());
    byte[] ctx = Rows.write(Tables.CTX, schema, WriteOptions.DEFAULT, List.of());
    assertThatThrownBy(() -> Tables.CTX.open(new MemoryInput(btx), ReadOptions.DEFAULT))
        .hasMessageContaining("format(\"btx\")");
    assertThatThrownBy(() -> Tables.BTX.open(new MemoryInput(ctx), ReadOptions.DEFAULT))
        .hasMessageContaining("format(\"ctx\")");
  }

  @Test
  void aTinyCtxIsSmall() throws IOException {
    RandomTable table = RandomTable.of(3, 3, Collections.nCopies(7, Type.of(Kind.LONG)));
    assertThat(Rows.write(Tables.CTX, table.schema(), WriteOptions.DEFAULT, table.rows()).length)
        .isLessThanOrEqualTo(70_000);
  }
}
