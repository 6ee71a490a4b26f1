package io.btx.bench;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The tables that the benchmarks read. All are generated, and the same in every run. */
final class Datasets {
  static final List<String> MAIN = List.of("lineitem", "events");

  private static final int PARTS = 2;

  private Datasets() {}

  static Dataset<Row> generate(SparkSession spark, String table) {
    return table.equals("events") ? events(spark) : tpch(spark, table);
  }

  /** A number from 0 to below {@code bound} that depends only on the row and the salt. */
  static String random(int salt, long bound) {
    return "pmod(xxhash64(id, " + salt + "), " + bound + ")";
  }

  static String pick(int salt, String words) {
    return "element_at(split('"
        + words
        + "', ' '), int("
        + random(salt, words.split(" ", -1).length)
        + ") + 1)";
  }

  static String sometimesNull(int salt, int percent, String value) {
    return "if(" + random(salt, 100) + " < " + percent + ", null, " + value + ")";
  }

  /** Four million events with nulls, doubles, microsecond timestamps and non-ASCII text. */
  private static Dataset<Row> events(SparkSession spark) {
    String words =
        "订单 已发货 退款 客户 café größe доставка заказ 配送 ありがとう late damaged gift urgent naïve 😀";
    return spark
        .range(0, 4_000_000, 1, PARTS)
        .selectExpr(
            "id",
            "timestamp_micros(1700000000000000 + id * 2000000 + "
                + random(1, 2_000_000)
                + ") AS at",
            random(2, 1_000_000) + " AS customer",
            pick(
                    3,
                    "中国 日本 España Türkiye Россия Deutschland Brasil Côte-Ivoire Việt-Nam 한국 India"
                        + " México")
                + " AS country",
            "concat("
                + pick(4, "北京 上海 São-Paulo Zürich Москва Kraków")
                + ", '-', "
                + random(5, 400)
                + ") AS district",
            pick(6, "view click cart buy return") + " AS action",
            sometimesNull(7, 10, random(8, 100_000) + " / 100d") + " AS amount",
            random(9, 1L << 53) + " / 9007199254740992d AS score",
            sometimesNull(10, 30, "int(" + random(11, 1000) + ")") + " AS quantity",
            "lower(hex(xxhash64(id, 12))) AS session",
            sometimesNull(
                    13,
                    40,
                    "concat_ws(' ', "
                        + pick(14, words)
                        + ", "
                        + pick(15, words)
                        + ", "
                        + pick(16, words)
                        + ", "
                        + random(17, 1000)
                        + ")")
                + " AS note",
            random(18, 5) + " = 0 AS mobile");
  }

  /** TPC-H at scale 1, with money as decimal(15,2). */
  private static Dataset<Row> tpch(SparkSession spark, String table) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : TpchTable.getTable(table).getColumns()) {
      schema =
          schema.add(
              column.getColumnName(),
              switch (column.getType().getBase()) {
                case IDENTIFIER -> DataTypes.LongType;
                case INTEGER -> DataTypes.IntegerType;
                case DATE -> DataTypes.DateType;
                case DOUBLE -> DataTypes.createDecimalType(15, 2);
                case VARCHAR -> DataTypes.StringType;
              });
    }
    var parts =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(
                IntStream.rangeClosed(1, PARTS).boxed().collect(Collectors.toList()), PARTS);
    return spark.createDataFrame(
        parts.flatMap(part -> rows(TpchTable.getTable(table), part)), schema);
  }

  private static <E extends TpchEntity> Iterator<Row> rows(TpchTable<E> table, int part) {
    return com.google.common.collect.Iterators.transform(
        table.createGenerator(1, part, PARTS).iterator(),
        entity ->
            RowFactory.create(
                table.getColumns().stream().map(column -> value(column, entity)).toArray()));
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> java.sql.Date.valueOf(LocalDate.ofEpochDay(column.getDate(entity)));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
