package io.btx.spark.convert.csv;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random files, against FastCSV and against the same file read whole. */
class CsvPropertiesTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "bc",
          "é",
          "上",
          "😀",
          " ",
          ",",
          ";",
          "\"",
          "\"\"",
          "\n",
          "\r\n",
          "\r",
          "\\",
          "long enough to pass a word");
  private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String text(Random random, List<String> pieces, int most) {
    return Stream.generate(() -> pick(random, pieces))
        .limit(random.nextInt(most + 1))
        .collect(Collectors.joining());
  }

  @Property(tries = 150, seed = "1")
  void cellsAreFastCsvsAtAnyPartSize(@ForAll long seed) {
    Random random = new Random(seed);
    int width = 1 + random.nextInt(4);
    StringBuilder csv = new StringBuilder("id,a,b,c,d".substring(0, 2 + 2 * width));
    int rows = random.nextInt(5) == 0 ? 1500 : 30;
    for (int row = 0; row < rows; row++) {
      csv.append(pick(random, LINE_ENDS)).append('r').append(row);
      for (int column = 0; column < width; column++) {
        String cell = "x".repeat(row == 0 ? 1 : 0) + text(random, PIECES, 5);
        // FastCSV joins two rows when the last field of the first holds a lone CR.
        cell = column == width - 1 ? cell.replaceAll("\r(?!\n)", "\r\n") : cell;
        csv.append(',')
            .append(
                cell.matches("[^,\"\r\n]*") && random.nextBoolean()
                    ? cell
                    : '"' + cell.replace("\"", "\"\"") + '"');
      }
    }
    List<List<String>> expected =
        CsvReader.builder().ofCsvRecord(csv.toString()).stream()
            .skip(1)
            .map(CsvRecord::getFields)
            .toList();
    long partBytes = 1L + random.nextInt(rows == 30 ? 100 : 30_000);
    Parsed parsed = Parsed.of(setup -> setup.partBytes = partBytes, csv.toString());
    assertThat(
            parsed.rows().stream()
                .map(row -> row.stream().map(cell -> cell == null ? "" : cell).toList())
                .toList())
        .isEqualTo(expected);
  }

  @Property(tries = 1500, seed = "2")
  void anyTextGivesTheSameResultOrErrorAtAnyPartSize(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> pieces =
        List.of(
            "1",
            "23",
            "0",
            ".",
            ",",
            ",",
            ",",
            ";",
            "\"",
            "\n",
            "\n",
            "\r",
            " ",
            "-",
            "e",
            "NA",
            "true",
            "2025-03-04",
            "3/4/2025",
            " 10:15",
            "é",
            "\t");
    String csv = (random.nextBoolean() ? "a,b\n" : "") + text(random, pieces, 60);
    boolean setAside = random.nextInt(4) > 0;
    Function<Long, String> result =
        partBytes -> {
          try {
            Parsed parsed =
                Parsed.of(
                    setup -> {
                      setup.setAside = setAside;
                      setup.partBytes = partBytes;
                    },
                    csv);
            return parsed.table() + parsed.rejects();
          } catch (Exception e) {
            assertThat(e).as(csv).isInstanceOf(CsvException.class);
            return e.getMessage();
          }
        };
    assertThat(result.apply(1L + random.nextInt(20)))
        .as(csv)
        .isEqualTo(result.apply(Long.MAX_VALUE));
  }

  @Property(tries = 200, seed = "3")
  void numbersAndDatesKeepTheirValues(@ForAll long seed) {
    Random random = new Random(seed);
    int bits = 1 + random.nextInt(80);
    int scale = random.nextInt(6);
    List<BigDecimal> numbers =
        Stream.generate(
                () ->
                    new BigDecimal(
                        new BigInteger(1 + random.nextInt(bits), random),
                        random.nextInt(scale + 1)))
            .map(number -> random.nextBoolean() ? number : number.negate())
            .limit(200)
            .toList();
    List<String> days =
        random
            .ints(200, -40_000, 100_000)
            .mapToObj(day -> LocalDate.ofEpochDay(day).toString())
            .toList();
    char mark = random.nextBoolean() ? '.' : ',';
    Parsed parsed =
        Parsed.of(
            setup -> setup.decimal = mark,
            IntStream.range(0, 200)
                .mapToObj(
                    row ->
                        numbers.get(row).toPlainString().replace('.', mark) + ";" + days.get(row))
                .collect(Collectors.joining("\n", "n;d\n", "")));
    assertThat(parsed.schema()).doesNotContain("string");
    assertThat(parsed.column(0))
        .map(BigDecimal::new)
        .usingElementComparator(BigDecimal::compareTo)
        .isEqualTo(numbers);
    assertThat(parsed.column(1)).isEqualTo(days);
  }
}
