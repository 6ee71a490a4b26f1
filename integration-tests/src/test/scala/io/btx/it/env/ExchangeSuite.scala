package io.btx.it.env

import java.io.File

import io.btx.it.SparkSuite

/** Each Spark version leaves its files in target/exchange, and reads those that the others left. */
class ExchangeSuite extends SparkSuite {
  private val exchange = new File("target/exchange").getAbsoluteFile

  private def sample = spark.range(0, 20000, 1, 1).selectExpr(
    "id", "if(id % 9 = 0, null, concat('卡', id % 300)) AS name", "id / 7 AS ratio", "cast(id / 7 AS decimal(30,9)) AS price",
    "date_add(date'1000-01-01', int(id)) AS day", "timestamp_micros(id * 1000001) AS at", "timestamp_ntz'2023-03-12 02:30:00.000001' AS wall",
    "serial_bytes(id div 256, id % 256) AS key", "map(id, array(named_struct('a', id % 2 = 0))) AS nested")

  testEach("every version's files hold the same table") { format =>
    sample.write.format(format).option("serialBytes", "key").option("key", "key").mode("overwrite").save(s"$exchange/${spark.version}/$format")
    val versions = exchange.list().sorted
    val tables = versions.map(version => spark.read.format(format).load(s"$exchange/$version/$format"))
    info(s"Spark ${spark.version} on Java ${Runtime.version.feature} reads ${versions.mkString(", ")}")
    versions.zip(tables).foreach { case (version, table) => assertSameRows(table, sample, version) }
    assert(tables.map(_.schema).distinct.length == 1)
    // So a version that ran earlier would read this one's files too.
    assert(versions.map(version => java.nio.file.Files.mismatch(dataFiles(s"$exchange/$version/$format").head, dataFiles(s"$exchange/${spark.version}/$format").head)).toSet == Set(-1L))
  }
}
