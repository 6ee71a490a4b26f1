package io.btx.it.env

import java.nio.file.{Files, Paths}

import io.btx.it.SparkSuite
import org.apache.spark.sql.DataFrame

/** Runs the packaged jar under the `spark-submit` on the PATH. This JVM's Spark checks what it wrote. */
abstract class DistributionSuite extends SparkSuite {
  val jar: String = Paths.get(classOf[io.btx.spark.BtxSource].getProtectionDomain.getCodeSource.getLocation.toURI).toString

  /** A path in the checkout. Suites run in the folder of their module. */
  def project(path: String): String = Paths.get("..", path).toAbsolutePath.normalize.toString

  def script(name: String): String = project(s"integration-tests/src/test/python/$name")

  def settings(pairs: String*): Seq[String] = pairs.flatMap(Seq("--conf", _))

  def submit(arguments: Seq[String]): Program =
    new Program(freshPath(), "spark-submit" +: (settings("spark.ui.enabled=false", "spark.sql.shuffle.partitions=2") ++ arguments))

  /** The sample lake by Spark's CSV reader. One of its files has semicolons, dotted dates and decimal commas. */
  def sampleSales: DataFrame = dataFiles(project("examples/data/sales")).map { file =>
    val european = Files.readAllLines(file).get(0).contains(";")
    spark.read.option("header", true).option("escape", "\"").option("basePath", project("examples/data/sales"))
      .options(if (european) Map("sep" -> ";", "locale" -> "de-DE", "dateFormat" -> "dd.MM.yyyy") else Map.empty[String, String])
      .schema("order_id int, day date, city string, zip string, product string, quantity int, price decimal(9,2), paid boolean")
      .csv(file.toString)
  }.reduce(_ union _)
}
