package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.type.Field;
import io.btx.format.vector.ValueText;
import io.btx.spark.bridge.Scala;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A conversion in memory, with values as text. */
record Parsed(CsvLake.Outcome outcome, List<List<String>> rows, List<Fault> rejects) {

  /** Settings, changed one at a time. */
  static final class Setup {
    int delimiter = CsvOptions.DETECT;
    boolean header = true;
    int skipLines = CsvOptions.DETECT;
    String encoding = "UTF-8";
    List<String> dateFormats = List.of();
    List<String> nulls = List.of();
    ZoneId zone;
    int decimal = CsvOptions.DETECT;
    boolean setAside;
    List<Field> declared = List.of();
    boolean closed;
    long partBytes = Long.MAX_VALUE;
  }

  static Parsed of(String... files) {
    return of(setup -> {}, files);
  }

  static Parsed of(Consumer<Setup> changes, String... files) {
    return ofBytes(changes, Arrays.stream(files).map(file -> file.getBytes(UTF_8)).toList());
  }

  static Parsed ofBytes(Consumer<Setup> changes, List<byte[]> files) {
    Setup setup = new Setup();
    changes.accept(setup);
    List<List<String>> rows = new ArrayList<>();
    List<Fault> rejects = new ArrayList<>();
    CsvBytes.Listener listener =
        new CsvBytes.Listener() {
          @Override
          public void row(List<Object> values) {
            rows.add(
                values.stream().map(value -> value == null ? null : ValueText.of(value)).toList());
          }

          @Override
          public void reject(Fault fault) {
            rejects.add(fault);
          }
        };
    CsvOptions options =
        new CsvOptions(
            setup.delimiter,
            setup.header,
            setup.skipLines,
            setup.encoding,
            setup.dateFormats,
            setup.nulls,
            setup.zone,
            setup.decimal,
            setup.setAside);
    return new Parsed(
        Scala.io(
            () ->
                CsvBytes.parse(
                    files,
                    options,
                    new Declared(setup.declared, setup.closed, List.of(), false),
                    setup.partBytes,
                    listener)),
        rows,
        rejects);
  }

  String schema() {
    return outcome.schema().fields().stream().map(Field::toString).collect(Collectors.joining(" "));
  }

  List<String> column(int index) {
    return rows.stream().map(row -> row.get(index)).toList();
  }

  /** The schema and the rows. */
  String table() {
    return schema() + " " + rows;
  }

  /** The reasons for types that deserve a look, and the notes. */
  String warnings() {
    return Stream.concat(
            outcome.choices().stream().filter(TypeChoice::doubtful).map(TypeChoice::why),
            outcome.notes().stream())
        .collect(Collectors.joining("\n"));
  }
}
