package io.btx.it

import java.nio.file.Paths

import io.btx.format.testing.Esproc
import io.btx.spark.keys.{KeyJoinExec, KeyJoinStrategy, SerialFunctions}
import org.apache.spark.sql.DataFrame
import org.apache.spark.sql.execution.WholeStageCodegenExec
import org.apache.spark.sql.functions.broadcast

/** Serial-byte functions, and the join on them. */
class KeySuite extends SparkSuite {
  private def stored(format: String, frame: DataFrame, options: (String, String)*): DataFrame = {
    val path = freshPath()
    frame.write.format(format).option("serialBytes", "key").options(options.toMap).save(path)
    spark.read.format(format).load(path)
  }

  private def usesIndex(frame: DataFrame): Boolean = operators(frame).exists(_.isInstanceOf[KeyJoinExec])

  private def assertJoinsAsSparkDoes(query: => DataFrame, indexed: Boolean = true): Unit = {
    val ours = query
    val got = rows(ours)
    assert(usesIndex(ours) == indexed, ours.queryExecution.executedPlan)
    withConf(KeyJoinStrategy.ENABLED -> "false") {
      assert(!usesIndex(query))
      assert(got.nonEmpty && got == rows(query))
    }
  }

  test("the functions build the bytes of esProc's k()") {
    val esproc = new Esproc
    for ((sql, spl) <- Seq("serial_bytes(id + 1, 2, '255')" -> "k(1,2,255)", "serial_bytes_sized(id + 258, 2, 65536, 4)" -> "k(258:2,65536:4)",
      "serial_bytes_sized(id + 1, 7, 66051, 3, 9, 6)" -> "k(1:7,66051:3,9:6)", "serial_bytes_sized(id + 5, 12, 7BD, 4)" -> "k(5:12,7:4)")) {
      val query = spark.range(1).selectExpr(s"lower(hex($sql))")
      assert(query.collect().head.getString(0) == esproc.eval(spl).toString, sql)
      assert(query.queryExecution.executedPlan.isInstanceOf[WholeStageCodegenExec])
    }
    assert(rows(spark.sql("SELECT serial_layer(k, 2), serial_layer(k, 2, 2), serial_layer(k, 16), serial_bytes(1, null) FROM (SELECT serial_bytes(1, 2, 3) AS k)")) == Seq("(2, 515, 0, NULL)"))
  }

  test("a value that does not fit its layer is an error") {
    for ((call, message) <- Seq("serial_bytes(2, 256)" -> "256 does not fit", "serial_bytes(1, -1)" -> "-1 does not fit", "serial_bytes(1.9)" -> "whole number",
      "serial_bytes('1.9')" -> "whole number", "serial_bytes_sized(1, 9, 2, 8)" -> "not 17", "serial_layer(X'01', 17)" -> "bytes 1 to 16")) {
      withConf("spark.sql.ansi.enabled" -> "false")(assertFails(message)(spark.sql(s"SELECT $call").collect()))
    }
  }

  test("one call registers the functions") {
    val session = spark.newSession()
    SerialFunctions.register(session)
    assert(session.sql("SELECT serial_layer(serial_bytes(4, 5), 2)").first().getLong(0) == 5)
  }

  testEach("keys are stored as serial bytes, stay so, and prune by prefix") { format =>
    val keys = stored(format, spark.range(0, 65536, 1, 1).selectExpr("serial_bytes(id div 16384, id div 256 % 64, id % 256) AS key"), "key" -> "key")
    for (condition <- Seq("key = serial_bytes(2, 3, 4)", "serial_layer(key, 1) = 2 AND serial_layer(key, 2) = 3", "serial_layer(key, 1, 2) = 515", "startswith(key, X'0203')")) {
      assert(keys.where(condition).collect().length == (if (condition.startsWith("key")) 1 else 256), condition)
      assert(scanMetric(keys.where(condition), "segmentsRead") == 1, condition)
    }
    val copy = freshPath("copy.btx")
    keys.where("key = serial_bytes(2, 3, 4)").write.format("btx").option("singleFile", true).save(copy)
    assert(Esproc.on(Paths.get(copy)).eval("f.import@b()(1).key==k(2,3,4)") == true)
    assertFails("`key`", "16 bytes")(stored(format, spark.sql("SELECT X'01' AS key")))
  }

  private lazy val cards = stored("ctx", spark.range(0, 3000, 1, 2).selectExpr(
    "if(id % 100 = 0, null, serial_bytes(id % 7, id % 250, 9)) AS key", "concat('卡', id) AS name", "if(id % 5 = 0, null, array(named_struct('at', timestamp_micros(id)))) AS visits", "cast(id / 3 AS decimal(30,4)) AS credit"))

  private def payments = spark.range(0, 9000, 1, 2).selectExpr("if(id % 50 = 0, null, serial_bytes(id % 8, id % 256, 9 + id % 11 div 10)) AS key", "id", "map(id, 'x') AS tags")

  for (kind <- Seq("inner", "left", "left_semi", "left_anti")) test(s"a $kind join, with duplicates, nulls and misses") {
    val probe = stored("btx", payments)
    assertJoinsAsSparkDoes(probe.join(broadcast(cards), Seq("key"), kind))
    withConf("spark.sql.adaptive.enabled" -> "false")(assertJoinsAsSparkDoes(payments.join(broadcast(cards.where("credit > 500").repartition(3)), Seq("key"), kind)))
  }

  test("the build side may be on the left, empty, sparse, or hold keys of other lengths") {
    val sparse = stored("ctx", spark.range(500).selectExpr("unhex(md5(string(id))) AS key", "id AS n"))
    val odd = spark.sql("SELECT * FROM VALUES (X'01', 1L), (X'', 2L), (X'01', 3L), (X'01000000000000000000000000000000', 4L) t(key, n)")
    assertJoinsAsSparkDoes(broadcast(cards).join(payments, Seq("key"), "right"))
    assertJoinsAsSparkDoes(payments.join(broadcast(cards.where("credit < 0")), Seq("key"), "left"))
    assertJoinsAsSparkDoes(sparse.union(odd).toDF("key", "m").join(broadcast(sparse.where("n % 2 = 0").union(odd)), Seq("key"), "left"))
    assertJoinsAsSparkDoes(stored("ctx", payments).select("key").join(broadcast(cards), "key").selectExpr("count(*)"))
  }

  test("any other join is left to Spark") {
    val probe = stored("ctx", payments).as("p")
    def on(condition: String, kind: String) = probe.join(broadcast(cards.as("c")), org.apache.spark.sql.functions.expr(condition), kind).select("id", "name")
    assertJoinsAsSparkDoes(on("p.key = c.key AND id > credit", "left"), indexed = false)
    assertJoinsAsSparkDoes(on("p.key <=> c.key", "inner"), indexed = false)
    assertJoinsAsSparkDoes(on("p.key = c.key", "full"), indexed = false)
  }
}
