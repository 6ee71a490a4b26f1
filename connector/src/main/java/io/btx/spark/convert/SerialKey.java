package io.btx.spark.convert;

import io.btx.format.type.Names;
import io.btx.format.type.SerialBytes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** A column of serial bytes, made of other columns, each with a width in bytes. */
record SerialKey(String name, List<String> layers, List<Integer> widths) {
  private static final Pattern LAYER = Pattern.compile("(.+?)(?::([1-8]))?");

  static SerialKey parse(String definition) {
    String[] sides = definition.split("=", 2);
    List<String> layers = new ArrayList<>();
    List<Integer> widths = new ArrayList<>();
    for (String layer : sides[sides.length - 1].split(",", -1)) {
      Matcher parts = LAYER.matcher(layer.strip());
      if (sides.length < 2 || sides[0].isBlank() || !parts.matches()) {
        throw Conversion.invalid(
            "--serial-key",
            "NAME=COLUMN[:BYTES],..., such as id=province,city,number:4",
            definition);
      }
      layers.add(parts.group(1));
      widths.add(parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2)));
    }
    if (widths.stream().mapToInt(Integer::intValue).sum() > SerialBytes.LENGTH) {
      throw Conversion.invalid(
          "--serial-key", "at most " + SerialBytes.LENGTH + " bytes in all", definition);
    }
    return new SerialKey(sides[0].strip(), layers, widths);
  }

  Dataset<Row> addTo(Dataset<Row> rows) {
    List<String> names = List.of(rows.columns());
    if (new Names(names, false).indexOf(name) >= 0) {
      throw new IllegalArgumentException(
          "--serial-key must name a new column, but there is one called `" + name + "`");
    }
    List<Column> arguments = new ArrayList<>();
    for (int i = 0; i < layers.size(); i++) {
      arguments.add(wholeNumber(Frames.resolve("--serial-key", layers.get(i), names)));
      arguments.add(functions.lit(widths.get(i)));
    }
    return rows.withColumn(
        name, functions.call_function("serial_bytes_sized", arguments.toArray(Column[]::new)));
  }

  /** Codes such as 007 are text, and a plain cast would turn other text into null or cut it. */
  private static Column wholeNumber(String layer) {
    Column text = Frames.column(layer).cast(DataTypes.StringType);
    return functions
        .when(text.isNull().or(text.rlike("^[0-9]{1,18}$")), text.cast(DataTypes.LongType))
        .otherwise(
            functions.raise_error(
                functions.concat(
                    functions.lit(
                        "Column `"
                            + layer
                            + "` is a layer of a serial key, so it needs whole numbers from 0,"
                            + " not "),
                    text)));
  }
}
