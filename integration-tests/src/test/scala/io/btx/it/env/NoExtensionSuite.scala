package io.btx.it.env

import io.btx.spark.keys.{KeyJoinExec, SerialFunctions}
import org.apache.spark.SparkContext
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.functions.broadcast

/** A session that has not loaded the extension, as when the jar is added late. The setting needs Spark 4. */
class NoExtensionSuite extends OwnSparkSuite {
  override def settings: Map[String, String] = Map("spark.sql.extensions.test.loadFromCp" -> "false")

  /** The builder ignores that setting. The constructor heeds it, but is private to Spark. */
  override def startSpark(): SparkSession = {
    val built = super.startSpark()
    built.getClass.getConstructor(classOf[SparkContext]).newInstance(built.sparkContext)
  }

  test("the functions are missing until they are registered") {
    assertFails("serial_bytes")(spark.sql("SELECT serial_bytes(1)"))
    SerialFunctions.register(spark)
    assert(rows(spark.sql("SELECT serial_layer(serial_bytes(4, 5), 2)")) == Seq("(5)"))
  }

  testEach("every kind of write, and a failed overwrite keeps the data")(format => checkWrites(format, freshPath()))

  testEach("a table is sorted on write, and gets filters and aggregates pushed down") { format =>
    val written = spark.range(0, 100000, 1, 1).selectExpr("id * 7919 % 100000 AS id", "int(id % 2) AS shop")
    written.write.format(format).option("key", "id").partitionBy("shop").saveAsTable(format)
    val one = spark.table(format).where("id = 5000 AND shop = 0")
    assert(rows(one) == Seq("(5000, 0)") && scanMetric(one, "segmentsRead") == 1)
    val query = "SELECT shop, count(*) + 1, sum(id) FROM %s WHERE id > 10 GROUP BY shop"
    written.createOrReplaceTempView("written")
    assertSameRows(spark.sql(query.format(format)), spark.sql(query.format("written")))
    assert(scanMetric(spark.sql(query.format(format)), "numOutputRows") < 10)
    assertFails("on purpose")(failingOrders.select("id", "shop").write.mode("overwrite").insertInto(format))
    assert(spark.table(format).count() == 100000)
  }

  testEach("the key join") { format =>
    SerialFunctions.register(spark)
    val path = freshPath()
    spark.range(1000).selectExpr("serial_bytes(id % 4, id div 4) AS key", "id").write.format(format).option("serialBytes", "key").save(path)
    val keys = spark.read.format(format).load(path)
    val joined = keys.join(broadcast(keys.where("id < 10").select("key")), "key").select("id")
    assertSameRows(joined, spark.range(10).toDF())
    assert(operators(joined).exists(_.isInstanceOf[KeyJoinExec]))
  }
}
