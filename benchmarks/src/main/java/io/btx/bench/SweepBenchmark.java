package io.btx.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Shapes of data other than the two main tables, each written from Parquet and read whole. */
final class SweepBenchmark {
  private static final List<Store> STORES = List.of(Store.CTX, Store.SNAPPY, Store.BTX, Store.AVRO);

  private record Shape(
      String name,
      long rows,
      List<String> columns,
      Map<String, String> options,
      List<String> partitionBy) {
    Shape(String name, long rows, Stream<String> columns) {
      this(name, rows, columns.toList(), Map.of(), List.of());
    }
  }

  private SweepBenchmark() {}

  private static Stream<String> columns(int count, IntFunction<String> value) {
    return IntStream.range(0, count).mapToObj(i -> value.apply(i) + " AS c" + i);
  }

  private static List<Shape> shapes() {
    List<String> plain =
        List.of(
            "id",
            Datasets.random(1, 100_000) + " / 100d AS amount",
            "concat('item ', " + Datasets.random(2, 5000) + ") AS name",
            "int(" + Datasets.random(3, 500) + ") AS shop");
    String words = Datasets.pick(4, "сервер 服务器 Größe ελληνικά 東京都 naïve");
    return List.of(
        new Shape("1,000 rows", 1000, plain.stream()),
        new Shape(
            "mostly null",
            2_000_000,
            columns(
                20,
                i ->
                    Datasets.sometimesNull(
                        i,
                        97,
                        i % 2 == 0
                            ? Datasets.random(i + 50, 1_000_000)
                            : "string(" + Datasets.random(i + 50, 1_000_000) + ")"))),
        new Shape(
            "long non-ASCII strings",
            300_000,
            columns(
                1,
                i ->
                    "repeat(concat("
                        + words
                        + ", ' ', id, ' '), 10 + int("
                        + Datasets.random(5, 40)
                        + "))")),
        new Shape(
            "38-digit decimals",
            1_000_000,
            columns(
                3,
                i ->
                    "cast(concat("
                        + Datasets.random(i, 1_000_000_000_000_000_000L)
                        + ", '0123456789.0123456789') AS decimal(38,10))")),
        new Shape(
            "arrays, structs and maps",
            1_000_000,
            Stream.of(
                "sequence(id, id + " + Datasets.random(6, 8) + ") AS list",
                "named_struct('id', id, 'name', concat('n', id % 1000), 'x', id / 7d) AS struct",
                "map('a', id, concat('k', id % 9), id * 2) AS map")),
        new Shape(
            "1,000 columns",
            20_000,
            columns(1000, i -> "int((id * " + (7919 + i) + ") % " + (100 + 97 * i) + ")")),
        new Shape(
            "2,000 small files", 200_000, plain, Map.of("maxRecordsPerFile", "100"), List.of()),
        new Shape("500 partitions", 1_000_000, plain, Map.of(), List.of("shop")));
  }

  static String run(Lab lab) throws Exception {
    Report report =
        new Report(
            "Milliseconds", new Report.Ratio("ctx / snappy", "ctx", List.of("snappy")), Report.BTX);
    for (Shape shape :
        shapes().stream().filter(candidate -> Benchmarks.wants(candidate.name)).toList()) {
      Path source =
          lab.ensure(
              "sweep-" + shape.name.replaceAll("\\W", ""),
              Store.SNAPPY,
              path ->
                  Store.SNAPPY
                      .writer(
                          lab.spark()
                              .range(0, shape.rows, 1, 2)
                              .selectExpr(shape.columns.toArray(String[]::new)))
                      .save(path));
      Dataset<Row> rows = lab.spark().read().parquet(source.toString());
      Race writes = new Race();
      Race reads = new Race();
      for (Store store : STORES) {
        String path = lab.path("sweep").resolve(store.name()).toString();
        writes.add(
            store.name(),
            Executors.callable(
                () ->
                    store
                        .writer(rows)
                        .options(shape.options)
                        .partitionBy(shape.partitionBy.toArray(String[]::new))
                        .save(path)));
        reads.add(
            store.name(), () -> Lab.drain(lab.spark().read().format(store.format()).load(path)));
      }
      report.add(shape.name + ", write", writes.run());
      report.add(shape.name + ", load and read", reads.run());
      Lab.delete(lab.path("sweep"));
    }
    return report.tableWithMeans();
  }
}
