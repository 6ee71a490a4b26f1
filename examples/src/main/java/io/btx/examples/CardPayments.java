package io.btx.examples;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Writes cards as ctx and payments as btx into a folder, and joins them on a serial key. */
public final class CardPayments {
  /** Three layers: region, branch and card number, of one, one and two bytes. */
  private static final String CARD =
      "serial_bytes_sized(id % 4, 1, id % 50, 1, id % 10000, 2) AS card";

  private CardPayments() {}

  public static void main(String[] args) {
    if (args.length != 1) {
      throw new IllegalArgumentException("Give the folder to write to");
    }
    String folder = args[0];
    SparkSession spark = SparkSession.builder().appName("Card payments").getOrCreate();

    spark
        .range(10_000)
        .selectExpr(CARD, "if(id % 10 = 0, 'gold', 'plain') AS tier")
        .write()
        .format("ctx")
        .option("serialBytes", "card")
        .option("key", "card")
        .mode("overwrite")
        .save(folder + "/cards");
    spark
        .range(200_000)
        .selectExpr(CARD, "cast(id % 100 AS decimal(9,2)) AS amount")
        .write()
        .format("btx")
        .option("serialBytes", "card")
        .mode("overwrite")
        .save(folder + "/payments");

    Dataset<Row> cards = spark.read().format("ctx").load(folder + "/cards");
    Dataset<Row> payments = spark.read().format("btx").load(folder + "/payments");
    Dataset<Row> byTier =
        payments
            .join(broadcast(cards), "card")
            .groupBy("tier")
            .agg(count("*").as("payments"), sum("amount").as("total"))
            .orderBy("tier");
    byTier.explain();
    byTier.show();
    spark.stop();
  }
}
