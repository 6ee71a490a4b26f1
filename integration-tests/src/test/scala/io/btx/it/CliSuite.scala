package io.btx.it

import java.io.File
import java.lang.management.ManagementFactory
import java.nio.charset.StandardCharsets.UTF_8
import java.nio.file.{Files, Paths}

import com.fasterxml.jackson.databind.ObjectMapper
import io.btx.format.testing.Esproc

class CliSuite extends SparkSuite with ConvertFixture {
  private val jar = new File(classOf[io.btx.spark.BtxSource].getProtectionDomain.getCodeSource.getLocation.toURI).getPath

  /** Starts a class in a JVM of its own, with this one's class path and module options. */
  private def launch(args: String*): Process = {
    val opens = ManagementFactory.getRuntimeMXBean.getInputArguments.toArray.map(_.toString).filter(_.startsWith("--add-opens"))
    val java = Seq(s"${sys.props("java.home")}/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", sys.props("java.class.path"))
    new ProcessBuilder(java ++ opens ++ args: _*).redirectErrorStream(true).start()
  }

  private def output(process: Process): String = {
    val text = new String(process.getInputStream.readAllBytes(), UTF_8)
    assert(process.waitFor() == 0, text)
    text
  }

  private def sample(format: String): String = {
    val out = freshPath(s"t.$format")
    convert(lake("a.csv" -> (1 to 500).map(k => k.toString + ",\"a\u001b[31m\n" + k + "\",1.50\n").mkString("k,s,d\n", "", "")), out)
    out
  }

  testEach("inspect, head and verify") { format =>
    val file = sample(format)
    val facts = new ObjectMapper().readTree(btx("inspect", "--json", file).out)
    assert(facts.get("format").asText == format && facts.get("rows").asInt == 500)
    assert(facts.at("/columns/2/type").asText == "decimal(18,2)")
    assert(math.abs((0 to 2).map(i => facts.at(s"/columns/$i/share").asDouble).sum - 1) < 1e-9)
    assert(btx("inspect", s"file:$file").out.contains("█"))
    assert(btx("head", "-n", "1", file).out.linesIterator.toSeq.drop(2) == Seq("1  a\\" + "u001b[31m\\n1  1.50"))
    assert(new ObjectMapper().readTree(btx("head", "--json", file).out.linesIterator.toSeq.last).get("s").asText == "a\u001b[31m\n10")
    assert(btx("verify", file).out.contains("500 rows, every value read, checksums match"))

    val bytes = Files.readAllBytes(Paths.get(file))
    val inText = new String(bytes, "ISO-8859-1").lastIndexOf("[31m")
    Files.write(Paths.get(file), bytes.updated(inText, '5'.toByte))
    val damaged = btx("verify", file)
    assert(damaged.status == 1 && damaged.out.contains("BAD") && damaged.out.contains("offset"), damaged)
  }

  test("esProc's own files are examined too") {
    val file = freshPath("theirs.btx")
    Esproc.on(Paths.get(file)).run("f.export@b(to(3).new(~:k,\"n\"/~:s))")
    assert(btx("head", "--json", "-n", "1", file).out.trim == """{"k":1,"s":"n1"}""")
    assert(btx("inspect", file).out.contains("esProc"))
    assert(btx("verify", file).out.contains("3 rows"))
  }

  test("bad usage is 2 and bad data is 1, with no stack trace unless asked for") {
    val in = lake("a.csv" -> "k\n1\n")
    assertRefused(2, "--help")()
    assertRefused(2, "OUT")("convert", in)
    assertRefused(2, "--overwrite")("convert", in, freshPath(), "--overwrit")
    for (flag <- Seq("--format", "--schema", "--delimiter", "--encoding", "--date-format", "--time-zone", "--decimal", "--serial-key"))
      assertRefused(2, flag)("convert", in, freshPath(), flag, "{oops")
    assertRefused(2, "lz4hc")("convert", in, freshPath(), "--compression", "rar")
    assertRefused(1, "no file at")("convert", freshPath(), freshPath())
    assertRefused(1, "neither a btx nor a ctx")("head", s"$in/a.csv")
    assert(btx("head", "--verbose", s"$in/a.csv").err.contains("at io.btx"))
    for (command <- Seq("convert", "inspect", "head", "verify")) assert(btx(command, "--help").out.contains(s"  btx $command"))
  }

  test("a local file is examined without loading Spark or Hadoop") {
    val loaded = output(launch("-verbose:class", "io.btx.spark.cli.Main", "verify", sample("ctx")))
    assert(loaded.contains("checksums match") && !loaded.contains(" org.apache.spark.SparkContext ") && !loaded.contains(" org.apache.hadoop.conf."))
  }

  test("spark-submit runs the jar, also with Kryo") {
    val out = freshPath()
    output(launch("org.apache.spark.deploy.SparkSubmit", "--master", "local[2]", "--conf", "spark.serializer=org.apache.spark.serializer.KryoSerializer",
      jar, "convert", lake("a.csv" -> "k\n7\n"), out))
    assert(rows(load(out)) == Seq("(7)"))
  }

  test("a signal in mid-conversion leaves nothing behind") {
    val out = freshPath("out.ctx")
    val process = launch("io.btx.spark.cli.Main", "convert", lake("a.csv" -> ("k,s\n" + "1,some text\n" * 3000000)), out)
    val lines = scala.io.Source.fromInputStream(process.getInputStream, "UTF-8").getLines()
    assert(lines.exists(_.startsWith("Converting")))
    process.toHandle.destroy()
    assert(process.waitFor() != 0 && everything(Paths.get(out).getParent.toString).isEmpty)
  }
}
