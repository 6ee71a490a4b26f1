package io.btx.it.env

import java.nio.file.{Files, Paths}

/** PySpark, Spark Connect and Jupyter. */
class PythonSuite extends DistributionSuite {
  private val local = Seq("--master", "local[2]")

  test("--jars loads the formats and the extension") {
    assert(submit(local ++ Seq("--jars", jar, script("round_trip.py"), freshPath())).result().contains("Checked in pyspark.sql.session"))
  }

  test("--packages needs only the published connector, which works without the extension") {
    val ivy = Files.writeString(Paths.get(freshPath("ivy.xml")),
      s"""<ivysettings><settings defaultResolver="only"/><resolvers>
         |<ibiblio name="only" m2compatible="true" root="file:${project("target/repository")}"/>
         |</resolvers></ivysettings>""".stripMargin)
    val coordinates = s"io.btx:btx-spark_2.13:${classOf[io.btx.spark.BtxSource].getPackage.getImplementationVersion}"
    val output = submit(local ++ settings(s"spark.jars.ivySettings=$ivy", s"spark.jars.ivy=${freshPath()}", "spark.sql.extensions.test.loadFromCp=false") ++
      Seq("--packages", coordinates, script("round_trip.py"), freshPath(), "--no-extension")).result()
    assert(output.contains("1 artifacts copied") && output.contains("Checked in pyspark.sql.session"))
  }

  test("a remote session reads and writes through Spark Connect") {
    val port = Program.freePort()
    val server = submit(local ++ settings(s"spark.connect.grpc.binding.address=${Program.Loopback}", s"spark.connect.grpc.binding.port=$port") ++
      Seq("--jars", jar, "--class", "org.apache.spark.sql.connect.service.SparkConnectServer"))
    try {
      server.awaitPort(port)
      val client = new Program(freshPath(), Seq("python", script("round_trip.py"), freshPath()), "SPARK_REMOTE" -> s"sc://${Program.Loopback}:$port")
      assert(client.result().contains("Checked in pyspark.sql.connect.session"))
    } finally server.close()
  }

  test("the example script") {
    val out = freshPath()
    submit(local ++ Seq("--jars", jar, project("examples/sales.py"), out)).result()
    assertSameRows(spark.read.format("ctx").load(s"$out/sales"), sampleSales)
    assertSameRows(spark.read.format("btx").load(s"$out/revenue.btx"),
      sampleSales.where("paid AND year = 2025").selectExpr("city", "quantity * price AS revenue").groupBy("city").sum("revenue"))
  }

  test("the notebook") {
    val out = freshPath()
    new Program(out, Seq("jupyter", "nbconvert", "--execute", "--to", "notebook", "--output-dir", out, project("examples/quickstart.ipynb")),
      "PYSPARK_SUBMIT_ARGS" -> "--master local[2] --conf spark.ui.enabled=false pyspark-shell").result()
    val executed = Files.readString(Paths.get(out, "quickstart.ipynb"))
    assert(executed.contains("- SerialKeyJoin") && executed.contains("image/png"))
  }
}
