package io.btx.it.env

import io.btx.it.SparkSuite
import org.apache.spark.sql.{DataFrame, SparkSession}

/** A suite whose Spark needs settings at start-up. It cannot share a JVM with the shared Spark. */
abstract class OwnSparkSuite extends SparkSuite {
  def settings: Map[String, String]

  private lazy val warehouse = freshPath("warehouse")

  def startSpark(): SparkSession = {
    assert(SparkSession.getDefaultSession.isEmpty, "Another Spark is running in this JVM")
    SparkSuite.builder.config("spark.sql.warehouse.dir", warehouse).config(settings).getOrCreate()
  }

  override lazy val spark: SparkSession = startSpark()

  override def afterAll(): Unit =
    try SparkSession.getDefaultSession.foreach(_.stop())
    finally super.afterAll()

  def orders(from: Int, to: Int): DataFrame =
    SparkSession.active.range(from, to, 1, 2).selectExpr("id", "concat('item ', id % 7) AS item", "int(id % 3) AS shop")

  /** Fails after its first task has written all its rows. */
  def failingOrders: DataFrame = orders(0, 100).where("assert_true(id < 99, 'on purpose') IS NULL")

  /** Takes a partitioned folder through every kind of write. */
  def checkWrites(format: String, path: String): Unit = {
    def write(rows: DataFrame, mode: String) = rows.write.format(format).partitionBy("shop").mode(mode)
    def read = spark.read.format(format).load(path)
    write(orders(0, 30), "error").save(path)
    write(orders(30, 60), "append").save(path)
    assertFails("on purpose")(write(failingOrders, "overwrite").save(path))
    assertSameRows(read, orders(0, 60))
    write(read.where("shop < 2"), "overwrite").save(path)
    write(orders(60, 90).where("shop = 1"), "overwrite").option("partitionOverwriteMode", "dynamic").save(path)
    assertSameRows(read, orders(0, 90).where("if(id < 60, shop = 0, shop = 1)"))
  }

  def checkSingleFile(format: String, path: String): Unit =
    for (rows <- Seq(orders(0, 10), orders(10, 30))) {
      rows.write.format(format).option("singleFile", true).mode("overwrite").save(path)
      assertSameRows(spark.read.format(format).load(path), rows)
    }

  def checkConvert(folder: String): Unit = {
    orders(0, 100).write.option("header", true).partitionBy("shop").csv(s"$folder/csv")
    for (_ <- 1 to 2) new io.btx.spark.convert.Conversion(s"$folder/csv", s"$folder/ctx").format("ctx").overwrite().run(spark)
    assertSameRows(spark.read.format("ctx").load(s"$folder/ctx"), orders(0, 100))
  }
}
