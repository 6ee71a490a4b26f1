package io.btx.bench;

import com.scudata.dm.IndexTable;
import io.btx.format.Tables;
import io.btx.format.index.KeyIndex;
import io.btx.format.query.Comparison;
import io.btx.format.query.Predicate;
import io.btx.format.query.Query;
import io.btx.format.query.TableScan;
import io.btx.format.table.TableFile;
import io.btx.format.testing.Esproc;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.SerialBytes;
import io.btx.format.type.Type;
import io.btx.format.vector.Values;
import io.btx.format.vector.Vector;
import io.btx.spark.bridge.Scala;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.HashedRelation$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Serial-byte keys beside string keys: a million cards, and ten million tax rows that refer to
 * them.
 */
final class KeyBenchmarks {
  private static final int CARDS = 1_000_000;
  private static final int TAXES = 10_000_000;

  /** A card's ID has four layers of four digits. Dense IDs use 10 x 10 x 214 x 100 values. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of cannot change.
  private enum Spread {
    DENSE(2_140_000, 10, 10, 214, 100),
    SPARSE(10_000_000_000_000_000L, 10_000, 10_000, 10_000, 10_000);

    private final long space;
    private final List<Integer> sizes;

    Spread(long space, Integer... sizes) {
      this.space = space;
      this.sizes = List.of(sizes);
    }

    /** The multiplier shares no factor with the space, so no two cards get one ID. */
    int[] layers(long card) {
      long number = card * 7_777_777_777_777L % space;
      int[] layers = new int[sizes.size()];
      for (int i = layers.length - 1; i >= 0; number /= sizes.get(i--)) {
        layers[i] = (int) (number % sizes.get(i));
      }
      return layers;
    }

    String text(long card) {
      return Arrays.stream(layers(card))
          .mapToObj(layer -> Integer.toString(10_000 + layer).substring(1))
          .collect(Collectors.joining());
    }

    int width() {
      return this == DENSE ? 1 : 2;
    }

    long packed(long card) {
      return Arrays.stream(layers(card))
          .asLongStream()
          .reduce(0, (key, layer) -> key << (8 * width()) | layer);
    }

    SerialBytes key(long card) {
      return new SerialBytes(packed(card) << (64 - 32 * width()), 0);
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private KeyBenchmarks() {}

  static String joins(Lab lab) throws Exception {
    Report report =
        new Report(
            "Milliseconds",
            new Report.Ratio("serial / string", "serial, ctx", List.of("string, snappy")));
    for (Spread spread : Spread.values()) {
      lab.spark()
          .udf()
          .register(
              "card_id",
              (org.apache.spark.sql.api.java.UDF1<Long, String>) spread::text,
              DataTypes.StringType);
      String key =
          IntStream.range(0, 4)
              .mapToObj(i -> "substr(key, " + (4 * i + 1) + ", 4), " + spread.width())
              .collect(Collectors.joining(", ", "serial_bytes_sized(", ") AS key"));
      Map<String, Supplier<Dataset<Row>>> tables =
          Map.of(
              "cards",
                  () ->
                      lab.spark()
                          .range(0, CARDS, 1, 2)
                          .selectExpr(
                              "card_id(id) AS key",
                              "int(" + Datasets.random(1, 40) + ") AS rate",
                              "concat('name ', id) AS name"),
              "taxes",
                  () ->
                      lab.spark()
                          .range(0, TAXES, 1, 2)
                          .selectExpr(
                              "card_id(" + Datasets.random(2, CARDS) + ") AS key",
                              Datasets.random(3, 100_000) + " AS amount"));
      tables.forEach(
          (name, rows) -> {
            Path strings =
                lab.ensure(
                    spread + name,
                    Store.SNAPPY,
                    path -> Store.SNAPPY.writer(rows.get()).save(path));
            Dataset<Row> read = lab.spark().read().parquet(strings.toString());
            read.createOrReplaceTempView("string_" + name);
            String[] columns =
                Arrays.stream(read.columns())
                    .map(column -> column.equals("key") ? key : column)
                    .toArray(String[]::new);
            Path serial =
                lab.ensure(
                    spread + name,
                    Store.CTX,
                    path ->
                        Store.CTX
                            .writer(read.selectExpr(columns))
                            .option("serialBytes", "key")
                            .save(path));
            lab.spark()
                .read()
                .format("ctx")
                .load(serial.toString())
                .createOrReplaceTempView("serial_" + name);
          });
      Function<String, Callable<Object>> join =
          kind ->
              () ->
                  Lab.answer(
                      lab.spark()
                          .sql(
                              "SELECT /*+ BROADCAST(c) */ count(*), sum(amount * rate) FROM "
                                  + kind
                                  + "_taxes t JOIN "
                                  + kind
                                  + "_cards c ON t.key = c.key"));
      report.add(
          "whole join, " + spread,
          new Race()
              .add("serial, ctx", join.apply("serial"))
              .add("string, snappy", join.apply("string"))
              .run());
    }
    return report.table();
  }

  /** A million random keys, all present and made beforehand, on one thread. */
  static String lookUps(Lab lab) throws Exception {
    lab.spark();
    Report report =
        new Report(
            "Nanoseconds per key",
            new Report.Ratio("batches / Spark", "ours, batches", List.of("Spark's join")),
            new Report.Ratio("batches / HashMap", "ours, batches", List.of("HashMap")),
            new Report.Ratio("single / HashMap", "ours, single", List.of("HashMap")),
            new Report.Ratio(
                "single / esProc", "ours, single", List.of("esProc hash", "esProc tree")));
    for (Spread spread : Spread.values()) {
      long[] wanted = new SplittableRandom(1).longs(CARDS, 0, CARDS).toArray();
      Race race = new Race();
      addOurs(race, spread, wanted);
      addStringMaps(race, spread, wanted);
      addEsproc(
          race,
          "esProc hash",
          "index()",
          card -> new com.scudata.dm.SerialBytes(spread.key(card).high(), 0),
          wanted);
      if (spread == Spread.DENSE) {
        // With the layers last, its tree is shared. With sparse keys it would take gigabytes.
        addEsproc(
            race,
            "esProc tree",
            "index@s()",
            card -> new com.scudata.dm.SerialBytes(0, spread.packed(card)),
            wanted);
      }
      report.add(spread.toString(), race.run());
    }
    return report.table();
  }

  private static void addOurs(Race race, Spread spread, long[] wanted) {
    KeyIndex index =
        new KeyIndex(
            LongStream.range(0, CARDS).map(card -> spread.key(card).high()).toArray(),
            new long[CARDS]);
    long[] highs = Arrays.stream(wanted).map(card -> spread.key(card).high()).toArray();
    long[] lows = new long[highs.length];
    int[] rows = new int[highs.length];
    race.add(
        "ours, batches",
        () -> {
          index.find(highs, lows, rows.length, rows);
          long missing = 0;
          for (int row : rows) {
            missing += row >>> 31;
          }
          return rows.length - missing;
        });
    race.add(
        "ours, single",
        () -> {
          long found = 0;
          for (int i = 0; i < highs.length; i++) {
            found += index.find(highs[i], lows[i]) == KeyIndex.NONE ? 0 : 1;
          }
          return found;
        });
  }

  private static <K> Callable<Long> counting(K[] keys, Function<K, @Nullable Object> find) {
    return () -> {
      long found = 0;
      for (K key : keys) {
        found += find.apply(key) == null ? 0 : 1;
      }
      return found;
    };
  }

  private static void addStringMaps(Race race, Spread spread, long[] wanted) {
    Map<String, Integer> map = new HashMap<>();
    IntStream.range(0, CARDS).forEach(card -> map.put(spread.text(card), card));
    race.add(
        "HashMap",
        counting(Arrays.stream(wanted).mapToObj(spread::text).toArray(String[]::new), map::get));

    UnsafeProjection unsafe = UnsafeProjection.create(new DataType[] {DataTypes.StringType});
    java.util.function.LongFunction<InternalRow> row =
        card ->
            unsafe
                .apply(
                    new GenericInternalRow(new Object[] {UTF8String.fromString(spread.text(card))}))
                .copy();
    List<Expression> key = List.of(new BoundReference(0, DataTypes.StringType, true));
    HashedRelation relation =
        HashedRelation$.MODULE$
            .apply(
                Scala.seq(LongStream.range(0, CARDS).mapToObj(row).toList()).iterator(),
                Scala.seq(key),
                CARDS,
                null,
                false,
                false,
                false)
            .asReadOnlyCopy();
    race.add(
        "Spark's join",
        counting(
            Arrays.stream(wanted).mapToObj(row).toArray(InternalRow[]::new), relation::getValue));
  }

  private static void addEsproc(
      Race race,
      String name,
      String index,
      java.util.function.LongFunction<Object> key,
      long[] wanted) {
    com.scudata.dm.Table table = new com.scudata.dm.Table(new String[] {"id"}, CARDS);
    LongStream.range(0, CARDS).forEach(card -> table.newLast(new Object[] {key.apply(card)}));
    new Esproc().set("t", table).run("t.keys(id)", "t." + index);
    IndexTable built = table.getIndexTable();
    race.add(name, counting(Arrays.stream(wanted).mapToObj(key).toArray(), built::find));
  }

  /** Every column of one order, from a single open file sorted by order. */
  static String oneKey(Lab lab) throws Exception {
    Path folder =
        lab.ensure(
            "lineitem-sorted",
            Store.CTX,
            path -> {
              Lab.delete(Path.of(path));
              Store.CTX
                  .writer(lab.read("lineitem", Store.SNAPPY))
                  .option("key", "l_orderkey,l_linenumber")
                  .option("singleFile", true)
                  .save(path + "/table.ctx");
            });
    Report report =
        new Report(
            "Milliseconds",
            new Report.Ratio("full scan / one key", "one key", List.of("full scan")));
    try (TableFile file = Tables.open(folder.resolve("table.ctx"))) {
      Schema schema = Tables.schema(file);
      SplittableRandom random = new SplittableRandom(2);
      int keys = 200;
      Map<String, Double> times =
          new Race()
              .add("full scan", () -> CoreBenchmarks.scan(Lab.files(folder), schema) > 0)
              .add(
                  "one key",
                  () -> {
                    boolean found = true;
                    for (int i = 0; i < keys; i++) {
                      Vector key =
                          Values.vectorOf(Type.of(Kind.LONG), 32L * random.nextInt(187_000) + 1);
                      TableScan scan =
                          TableScan.of(
                              file,
                              Query.of(schema).where(Predicate.compare(0, Comparison.EQUAL, key)));
                      found &= scan.next();
                      while (scan.next()) {
                        found &= scan.selection().count() > 0;
                      }
                    }
                    return found;
                  })
              .run();
      times.computeIfPresent("one key", (name, time) -> time / keys);
      report.add("lineitem, 6 million rows", times);
    }
    return report.table();
  }
}
