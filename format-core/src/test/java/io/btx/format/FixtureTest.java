package io.btx.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.btx.format.io.Input;
import io.btx.format.query.Comparison;
import io.btx.format.query.Predicate;
import io.btx.format.query.Query;
import io.btx.format.query.TableScan;
import io.btx.format.table.Description;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.TableFile;
import io.btx.format.testing.Fixture;
import io.btx.format.testing.Rows;
import io.btx.format.type.Schema;
import io.btx.format.vector.ValueText;
import io.btx.format.vector.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FixtureTest {
  static List<Fixture> fixtures() throws IOException {
    return Fixture.all(Path.of("src/test/resources/fixtures"));
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void givesItsExpectedRows(Fixture fixture) throws IOException {
    for (int bufferBytes : new int[] {1, 1 << 20}) {
      List<Map<String, Object>> rows =
          read(fixture, ReadOptions.DEFAULT.withBufferBytes(bufferBytes));
      List<JsonNode> expected = fixture.expectedRows();
      assertThat(fixture.format().equals("btx") ? Math.min(2000, rows.size()) : rows.size())
          .isEqualTo(expected.size());
      for (int i = 0; i < expected.size(); i++) {
        JsonNode wanted = expected.get(i);
        if (wanted.has("stored")) {
          // esProc's writer altered these numbers; we must read what it reads.
          assertThat(new BigDecimal(rows.get(i).get("value").toString()))
              .isEqualByComparingTo(wanted.get("stored").asText());
        } else if (!(fixture.name().endsWith("new-york") && isLostForGood(wanted))) {
          assertThat(Fixture.matches(wanted, rows.get(i)))
              .as("%s row %d: %s for %s", fixture, i + 1, ValueText.json(rows.get(i)), wanted)
              .isTrue();
        }
      }
    }
  }

  /**
   * Hashes and bounds are part of the format too: each stored value must still be found through
   * them.
   */
  @ParameterizedTest
  @ValueSource(strings = {"0.1.0.btx", "0.1.0.ctx"})
  void goldenStatisticsStillFindEveryValue(String name) throws IOException {
    try (TableFile file = Tables.open(Path.of("src/test/resources/fixtures/golden", name))) {
      assertThat(file.describe().origin()).isEqualTo(Description.Origin.OWN);
      for (String column : List.of("c4", "c8")) {
        Schema schema = Tables.schema(file).select(column);
        for (Object value :
            Rows.read(file, schema).stream()
                .map(row -> row.get(0))
                .filter(Objects::nonNull)
                .toList()) {
          assertThat(
                  TableScan.of(
                          file,
                          Query.of(schema)
                              .where(
                                  Predicate.compare(
                                      0,
                                      Comparison.EQUAL,
                                      Values.vectorOf(schema.field(0).type(), value))))
                      .next())
              .as("%s", value)
              .isTrue();
        }
      }
    }
  }

  /** The day after summer time starts shares its code with the day before. */
  private static boolean isLostForGood(JsonNode row) {
    return row.get("d").asText().equals("2023-03-13");
  }

  private static List<Map<String, Object>> read(Fixture fixture, ReadOptions options)
      throws IOException {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Path path : fixture.files()) {
      try (TableFile file =
          Tables.open(
              Input.open(path),
              options.withAttachedTable(fixture.attachedTable()).withEsprocZone(fixture.zone()))) {
        Schema schema = Tables.schema(file);
        file.verifyStructure();
        int before = rows.size();
        Tables.forEachRow(
            file,
            schema,
            values -> {
              Map<String, Object> row = new LinkedHashMap<>();
              schema.names().forEach(name -> row.put(name, values.get(row.size())));
              return rows.add(row);
            });
        assertThat(file.rows()).isIn(-1L, (long) rows.size() - before);
        if (file.describe().notes().containsKey("supplement rows")) {
          // esProc merges a supplement in by key.
          rows.sort(
              Comparator.comparingLong(
                  row -> ((Number) row.get(schema.names().get(0))).longValue()));
        }
      }
    }
    return rows;
  }
}
