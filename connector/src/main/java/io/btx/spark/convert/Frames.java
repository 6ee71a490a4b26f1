package io.btx.spark.convert;

import io.btx.format.type.Names;
import io.btx.format.vector.ValueText;
import io.btx.spark.options.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The steps of a conversion that are Spark SQL's: reading tables, partitioning and sorting. */
final class Frames {
  private Frames() {}

  /** A column by its exact name, whatever characters that has. */
  static Column column(String name) {
    return functions.col(quoted(name));
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** The table's own spelling of a name that a flag gives. */
  static String resolve(String flag, String name, List<String> names) {
    int index = new Names(names, false).indexOf(name.strip());
    if (index < 0) {
      throw new IllegalArgumentException(
          flag + " names `" + name + "`, but the columns are " + names);
    }
    return names.get(index);
  }

  static DataFrameReader reader(
      SparkSession spark, Listing listing, Format format, Map<String, String> options) {
    DataFrameReader reader =
        spark
            .read()
            .format(format.shortName())
            .options(options)
            .option("mergeSchema", true)
            // Spark's own switch for paths that are already resolved, and so are no globs.
            .option("__globPaths__", false);
    return listing.partitionKeys().isEmpty()
        ? reader
        : reader.option("basePath", listing.base().toString());
  }

  /** Reads these very files. The keys in {@code asText} keep the spelling of their folders. */
  static Dataset<Row> read(
      SparkSession spark,
      Listing listing,
      Format format,
      Map<String, String> options,
      List<String> asText) {
    DataFrameReader reader = reader(spark, listing, format, options);
    String[] paths =
        listing.files().stream().map(file -> file.getPath().toString()).toArray(String[]::new);
    Dataset<Row> rows = reader.load(paths);
    return asText.isEmpty()
        ? rows
        : reader
            .schema(
                new StructType(
                    Arrays.stream(rows.schema().fields())
                        .map(
                            field ->
                                asText.contains(field.name())
                                    ? DataTypes.createStructField(
                                        field.name(), DataTypes.StringType, true)
                                    : field)
                        .toArray(StructField[]::new)))
            .load(paths);
  }

  /** Writes a new table: partitioned and sorted as asked, and in one file if the target is one. */
  static void write(
      Dataset<Row> rows, Conversion settings, Target target, List<String> partitionBy, Path table) {
    List<String> names = List.of(rows.columns());
    List<String> key = settings.key.stream().map(name -> resolve("--key", name, names)).toList();
    boolean parquet = target.format() == Format.PARQUET;
    Dataset<Row> arranged = rows;
    if (parquet && !key.isEmpty()) {
      Column[] order =
          Stream.concat(partitionBy.stream(), key.stream())
              .map(Frames::column)
              .toArray(Column[]::new);
      arranged = rows.repartitionByRange(order).sortWithinPartitions(order);
    } else if (key.isEmpty() && !partitionBy.isEmpty()) {
      // Few files per folder, though a large folder is still shared among tasks.
      arranged = rows.hint("rebalance", partitionBy.stream().map(Frames::column).toArray());
    }
    DataFrameWriter<Row> writer =
        arranged
            .write()
            .format(target.format().shortName())
            .options(settings.writeOptions)
            .partitionBy(partitionBy.toArray(String[]::new));
    if (!parquet) {
      writer
          .option(Setting.KEY.key(), list(key.stream()))
          .option(
              Setting.SERIAL_BYTES.key(), list(settings.serialKeys.stream().map(SerialKey::name)))
          .option(Setting.SINGLE_FILE.key(), target.single());
    }
    writer.save(
        (target.single() ? new Path(table, "part." + target.format().shortName()) : table)
            .toString());
  }

  private static String list(Stream<String> names) {
    return names.map(Frames::quoted).collect(Collectors.joining(","));
  }

  /** The first rows as text. */
  static List<List<@Nullable String>> firstRows(Dataset<Row> rows, int count) {
    List<List<@Nullable String>> shown = new ArrayList<>();
    for (Row row : rows.takeAsList(count)) {
      List<@Nullable String> cells = new ArrayList<>();
      for (int i = 0; i < row.length(); i++) {
        cells.add(row.isNullAt(i) ? null : ValueText.of(row.get(i)));
      }
      shown.add(cells);
    }
    return shown;
  }
}
