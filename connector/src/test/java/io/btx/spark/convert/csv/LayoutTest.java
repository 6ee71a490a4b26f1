package io.btx.spark.convert.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Limits;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them. */
class LayoutTest {
  private static final String CLEAN = "id,name,price\n1,Zoë,1234.50\n2,\"a, b\",-7.25\n";
  private static final String TABLE =
      "id:long name:string price:decimal(18,2) [[1, Zoë, 1234.50], [2, a, b, -7.25]]";

  static Stream<String> savedOtherwise() {
    return Stream.of(
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        "\uFEFF" + CLEAN,
        CLEAN + "\u001A",
        "\n\n" + CLEAN.replace("50\n", "50\r\n  \n,,\n") + ",,\n\n",
        "id;name;price\n1;Zoë;1.234,50\n2;a, b;-7,25\n",
        "id\tname\tprice\n1\tZoë\t1,234.50\n2\ta, b\t\u22127.25\n",
        "id|name|price\n1|Zoë|1\u00A0234,50\n2|a, b|-7,25\n",
        "\"id\",\"name\",\"price\"\n\"1\",\"Zoë\",\"1234.50\"\n\"2\",\"a, b\",\"-7.25\"\n",
        "id, name, price\n1, Zoë, 1234.50\n2, \"a, b\", -7.25\n",
        "id ,name ,price \n 1,Zoë,1234.50 \n2,\"a, b\" ,-7.25\n",
        "id, name, price\n1, Zoë, 1234.50\n2,\"a, b\", -7.25\n",
        "\"id\", \"name\", \"price\"\n1, \"Zoë\", 1234.50\n2, \"a, b\", -7.25\n",
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("price", "price,"),
        CLEAN.replace("50\n", "50,\n").replace("25\n", "25,\n"),
        "sep=;\nid;name;price\n1;Zoë;1234.50\n2;a, b;-7.25\n",
        "Sales\n" + CLEAN,
        "Sales, 2025\n\n" + CLEAN,
        "Sales,,\n,,\n" + CLEAN,
        ",Sales,\n" + CLEAN,
        "Report,Sales,\nExported,2025-01-31,\n,,\n" + CLEAN,
        "Report:,Sales\nRows:,2\n\n" + CLEAN,
        "id,name,price\n1,Zoë,1.2345E+03\n2,\"a, b\",-7.2500e0\n");
  }

  @ParameterizedTest
  @MethodSource("savedOtherwise")
  void givesTheCleanTable(String csv) {
    assertThat(Parsed.of(csv).table()).isEqualTo(TABLE);
  }

  @Test
  void eachFileHasItsOwnLayout() {
    Parsed lake = Parsed.of(savedOtherwise().toArray(String[]::new));
    assertThat(lake.schema()).isEqualTo("id:long name:string price:decimal(18,2)");
    assertThat(lake.rows()).hasSize(2 * (int) savedOtherwise().count());
    assertThat(Set.copyOf(lake.rows())).isEqualTo(Set.copyOf(Parsed.of(CLEAN).rows()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "UTF-8"})
  void byteOrderMarkGoesBeforeTheFlag(String charset) {
    byte[] bytes = ("\uFEFF" + CLEAN).getBytes(Charset.forName(charset));
    assertThat(Parsed.ofBytes(setup -> setup.encoding = "GBK", List.of(bytes)).table())
        .isEqualTo(TABLE);
  }

  @Test
  void utf16WithoutMarkIsRefused() {
    assertThatThrownBy(
            () ->
                Parsed.ofBytes(
                    setup -> {}, List.of("a,b\n1,2\n".getBytes(StandardCharsets.UTF_16LE))))
        .hasMessageContaining("--encoding UTF-16LE");
  }

  @Test
  void workbookIsNamedAsOne() {
    assertThatThrownBy(() -> Parsed.of("PK\3\4\24\0")).hasMessageContaining("workbook");
  }

  @Test
  void lateUndecodableByteIsPlaced() {
    byte[] bytes =
        ("a,b\n" + "1,x\n".repeat(50_000) + "2,é\n").getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> Parsed.ofBytes(setup -> setup.partBytes = 30_000, List.of(bytes)))
        .hasMessageContainingAll("line 50002", "--encoding");
  }

  @Test
  void headersMatchWhateverTheirCaseAndSpacing() {
    Parsed lake = Parsed.of("order_id,a b,ab\n1,2,3\n", "AB, Order  ID \n4,5\n", "OrderId\n6\n");
    assertThat(lake.table())
        .isEqualTo("order_id:long a b:long ab:long [[1, 2, 3], [5, null, 4], [6, null, null]]");
    assertThat(lake.outcome().renames()).contains("Order ID -> order_id");
  }

  @Test
  void madeUpNamesAvoidRealOnes() {
    assertThat(Parsed.of("v,v,v_2,,column_4\n1,2,3,4,5\n").outcome().schema().names())
        .containsExactly("v", "v_3", "v_2", "column_4_2", "column_4");
  }

  @Test
  void rowsAreNotTakenForTitles() {
    assertThat(Parsed.of(",v\nx,a\ny,b\n").table())
        .isEqualTo("column_1:string v:string [[x, a], [y, b]]");
    assertThat(Parsed.of("a,,\n1,2,3\n").table())
        .isEqualTo("a:long column_2:long column_3:long [[1, 2, 3]]");
    assertThat(Parsed.of("a,b,c\nx,,\n\np,q,r\n1,2,3\n").rows()).hasSize(3);
    assertThat(Parsed.of("name\nAnn\nBob\n").rows()).hasSize(2);
    assertThatThrownBy(() -> Parsed.of("k,n\n1,7,x\n2,8,y\n"))
        .hasMessageContainingAll("line 2", "3 fields");
    assertThatThrownBy(() -> Parsed.of("name\nAnn\nBob\nDoe, Jane\nCy\n"))
        .hasMessageContaining("line 4");
  }

  @Test
  void titlesTotalsAndEmptyFilesAreNoted() {
    assertThat(Parsed.of("Sales\n" + CLEAN + "Total,,9\n", "").warnings())
        .contains(
            "title", "total, and was kept as a row: 1.csv, line 5", "Empty, so left out: 2.csv");
    assertThat(Parsed.of("1,2.5\n2,3.5\n").warnings()).contains("--no-header");
    assertThatThrownBy(() -> Parsed.of("", "\n"))
        .isInstanceOf(CsvException.class)
        .hasMessageContaining("empty");
  }

  @Test
  void flagsOverrideWhatIsFound() {
    assertThat(Parsed.of(setup -> setup.delimiter = ':', "a,b:c\n1,x:2\n").table())
        .isEqualTo("a,b:string c:long [[1,x, 2]]");
    assertThat(Parsed.of(setup -> setup.skipLines = 2, "\"odd\nx,y\na,b\n1,2\n").table())
        .isEqualTo("a:long b:long [[1, 2]]");
    assertThat(Parsed.of(setup -> setup.header = false, "1;x\n2;y\n").table())
        .isEqualTo("column_1:long column_2:string [[1, x], [2, y]]");
    assertThat(
            Parsed.of(
                    setup -> {
                      setup.header = false;
                      setup.declared =
                          List.of(new Field("k", Kind.INT), new Field("s", Kind.STRING));
                    },
                    "1,2\n")
                .table())
        .isEqualTo("k:int s:string [[1, 2]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2,"x"y,z | `b`: text follows the closing quote
          2,"x,z   | `b`: a quote opens and is never closed
          2,x      | `c`: the row "2,x" has 2 fields
          2,x,y,   | `c`: the row "2,x,y," has 4 fields
          """)
  void malformedRowFailsOrIsSetAsideAlone(String row, String message) {
    String csv = "a,b,c\n1,\"p\nq\",r\n" + row + "\n3,s,t\n4,u,v\n";
    assertThatThrownBy(() -> Parsed.of(csv))
        .isInstanceOf(CsvException.class)
        .hasMessageContaining("1.csv, line 4, column " + message);
    Parsed kept = Parsed.of(setup -> setup.setAside = true, csv);
    assertThat(kept.column(0)).containsExactly("1", "3", "4");
    assertThat(kept.rejects()).map(Fault::text).containsExactly(row);
  }

  @Test
  void strayQuoteSwallowsNoLaterRow() {
    assertThat(Parsed.of(setup -> setup.setAside = true, "a,b\n1,\"x\n2,y\n3,\"z\"\n").rows())
        .hasToString("[[2, y], [3, z]]");
  }

  @Test
  void limitsAreStated() {
    assertThat(Parsed.of("a,b\n1,\"" + "x".repeat(3 << 20) + "\"\n").column(1).get(0))
        .hasSize(3 << 20);
    assertThatThrownBy(() -> Parsed.of("a,b\n1,\"" + "x\n".repeat(9 << 20)))
        .hasMessageContainingAll("line 2", "16 MiB");
    assertThatThrownBy(() -> Parsed.of("a,".repeat(Limits.COLUMNS) + "a\n"))
        .hasMessageContaining("columns");
  }
}
