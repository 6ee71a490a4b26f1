package io.btx.it.env

import org.apache.spark.metrics.source.HiveCatalogMetrics
import org.apache.spark.sql.SparkSession

/** Spark's Hive support on an embedded Derby, across two Spark applications. */
class MetastoreSuite extends OwnSparkSuite {
  private val derby = freshPath("derby")
  private val external = freshPath()

  override def settings: Map[String, String] = Map(
    "spark.sql.catalogImplementation" -> "hive",
    "spark.hadoop.javax.jdo.option.ConnectionURL" -> s"jdbc:derby:$derby/metastore;create=true",
    "spark.hadoop.hive.exec.scratchdir" -> s"$derby-scratch",
    // Both applications then use one Derby, which allows no second copy of itself in a JVM.
    "spark.sql.hive.metastore.sharedPrefixes" -> "org.apache.derby")

  override def beforeAll(): Unit = {
    System.setProperty("derby.stream.error.file", s"$derby.log")
    val first = startSpark()
    try formats.foreach { format =>
      orders(0, 30).write.format(format).option("key", "id").partitionBy("shop").saveAsTable(s"managed_$format")
      first.sql(s"CREATE TABLE external_$format (id bigint, item string, shop int) USING $format PARTITIONED BY (shop) LOCATION '$external/$format'")
    } finally first.stop()
    SparkSession.clearActiveSession()
    super.beforeAll()
  }

  testEach("a table of an earlier application is pruned in the metastore, read and overwritten") { format =>
    val table = s"managed_$format"
    HiveCatalogMetrics.reset()
    val oneShop = spark.table(table).where("shop = 1")
    assertSameRows(oneShop, orders(0, 30).where("shop = 1"))
    assert(HiveCatalogMetrics.METRIC_PARTITIONS_FETCHED.getCount == 1 && scans(oneShop).size == 1)
    assertFails("on purpose")(failingOrders.write.mode("overwrite").insertInto(table))
    assertSameRows(spark.table(table), orders(0, 30))
    spark.sql(s"INSERT OVERWRITE $table PARTITION (shop = 2) VALUES (99, 'new')")
    assert(rows(spark.table(table).where("shop = 2")) == Seq("(99, new, 2)") && spark.table(table).count() == 21)
  }

  testEach("MSCK REPAIR finds partitions written by path") { format =>
    orders(0, 30).write.format(format).partitionBy("shop").mode("append").save(s"$external/$format")
    assert(rows(spark.sql(s"SELECT count(*) + 1 FROM external_$format")) == Seq("(1)"))
    spark.sql(s"MSCK REPAIR TABLE external_$format")
    assertSameRows(spark.table(s"external_$format"), orders(0, 30))
  }
}
