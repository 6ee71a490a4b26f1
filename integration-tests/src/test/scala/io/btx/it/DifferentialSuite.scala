package io.btx.it

import java.nio.file.{Files, Paths}

import scala.collection.JavaConverters._
import scala.util.{Random, Try}

import io.btx.format.Tables
import io.btx.format.`type`.{Kind, Type}
import io.btx.format.table.WriteOptions
import io.btx.format.testing.{Esproc, RandomTable, Rows}
import io.btx.spark.types.SparkTypes
import org.apache.spark.sql.{DataFrame, Row}
import org.apache.spark.sql.catalyst.expressions.Literal
import org.apache.spark.sql.types._

/** Random queries on our files and esProc's must give what Spark gives over the same rows in memory. */
class DifferentialSuite extends SparkSuite {
  private val seeds = 1 to Integer.getInteger("btx.seeds", 3)
  private val queriesPerTable = 22

  private val types = Seq(Kind.BYTE, Kind.INT, Kind.INT, Kind.LONG, Kind.LONG, Kind.DOUBLE, Kind.STRING, Kind.STRING, Kind.BINARY, Kind.DATE, Kind.TIMESTAMP, Kind.BOOLEAN).map(Type.of) ++
    Seq(Type.decimal(4, 1), Type.decimal(15, 2), Type.decimal(15, 2), Type.decimal(38, 4))

  private class Queries(frame: DataFrame, random: Random) {
    private val fields = frame.schema.fields.toSeq
    private val values = frame.collect()

    private def oneOf[T](choices: Seq[T]): T = choices(random.nextInt(choices.size))
    private def some(most: Int)(item: => String): Seq[String] = Seq.fill(1 + random.nextInt(most))(item).distinct
    private def column(test: DataType => Boolean = _ => true): StructField = oneOf(fields.filter(field => test(field.dataType)))
    private def exact(dataType: DataType) = dataType.isInstanceOf[NumericType] && dataType != DoubleType

    private def literal(field: StructField): String = oneOf(values.toSeq).getAs[Any](field.name) match {
      case text: String => s"cast(X'${java.util.HexFormat.of().formatHex(text.getBytes("UTF-8"))}' AS string)"
      case number: Double => s"double('$number')"
      case value => s"cast(${Literal.create(value, field.dataType).sql} AS ${field.dataType.sql})"
    }

    private def predicate(depth: Int): String = {
      val field = column()
      val comparison = oneOf(Seq("=", "<>", "<", "<=", ">", ">=", "<=>"))
      random.nextInt(if (depth == 0) 8 else 14) match {
        case 0 | 1 | 2 => s"${field.name} $comparison ${literal(field)}"
        case 3 => s"${field.name} ${oneOf(Seq("IN", "NOT IN"))} (${some(oneOf(Seq(3, 30)))(literal(field)).mkString(", ")})"
        case 4 => s"${field.name} IS ${oneOf(Seq("NULL", "NOT NULL"))}"
        case 5 => s"${field.name} $comparison ${column(_ == field.dataType).name}"
        case 6 | 7 =>
          val text = column(_ == StringType)
          val part = s"substr(${literal(text)}, ${oneOf(Seq(1, 2, -2))}, ${1 + random.nextInt(3)})"
          oneOf(Seq("startswith", "endswith", "contains").map(test => s"$test(${text.name}, $part)") :+ s"${text.name} LIKE '${oneOf(Seq("%a%bc%", "a%7%Z", "%中文%😀%", "%0_%"))}'")
        case 8 | 9 => s"NOT (${predicate(depth - 1)})"
        case _ => s"(${predicate(depth - 1)}) ${oneOf(Seq("AND", "OR"))} (${predicate(depth - 1)})"
      }
    }

    private def arithmetic: String = oneOf(Seq(column(exact).name, s"${column(exact).name} ${oneOf(Seq("+", "-", "*"))} ${oneOf(Seq(column(exact).name, "3", s"(1 - ${column(exact).name})"))}"))

    // Of -0.0 and 0.0, Spark's min and max keep whichever came first.
    private def aggregate: String = random.nextInt(7) match {
      case 0 => "count(*) + 1"
      case 1 => s"count(${column().name})"
      case 2 | 3 => val field = column(); s"${oneOf(Seq("min", "max"))}(${field.name})${if (field.dataType == DoubleType) " + 0.0d" else ""}"
      case 4 => s"avg(${column(dataType => exact(dataType) && dataType != LongType).name})"
      case _ => s"sum($arithmetic)"
    }

    def next(): String = {
      val where = if (random.nextInt(4) == 0) "" else s"WHERE ${predicate(2)}"
      random.nextInt(5) match {
        case 0 | 1 => s"SELECT ${some(4)(column().name).mkString(", ")} FROM %s WHERE ${predicate(2)}"
        case 2 => s"SELECT ${some(4)(aggregate).mkString(", ")} FROM %s $where"
        case 3 =>
          val keys = some(2)(column().name)
          s"SELECT ${(keys ++ some(3)(aggregate)).mkString(", ")} FROM %s $where GROUP BY ${keys.mkString(", ")}"
        case _ =>
          val keys = some(2)(column().name)
          val order = keys.map(key => s"$key ${oneOf(Seq("ASC", "DESC"))} NULLS ${oneOf(Seq("FIRST", "LAST"))}")
          val shown = keys.map(key => if (frame.schema(key).dataType == DoubleType) s"$key + 0.0d" else key)
          s"SELECT ${shown.mkString(", ")} FROM (SELECT * FROM %s $where ORDER BY ${order.mkString(", ")} LIMIT ${oneOf(Seq(1, 7, 90))})"
      }
    }
  }

  private def inMemory(schema: StructType, rows: Seq[java.util.List[AnyRef]]): DataFrame = {
    val converted = rows.map(row => Row.fromSeq(row.asScala.toSeq.zip(schema).map {
      case (number: Integer, field) if field.dataType == ByteType => number.byteValue
      case (value, _) => value
    }))
    spark.createDataFrame(spark.sparkContext.parallelize(converted, 1), schema)
  }

  private def compare(seed: Int, expected: DataFrame, tables: Map[String, DataFrame]): Unit = {
    expected.createOrReplaceTempView("expected")
    tables.foreach { case (name, frame) => frame.createOrReplaceTempView(name) }
    val random = new Random(seed)
    val queries = new Queries(expected, random)
    var pushed = 0
    for (_ <- 1 to queriesPerTable) {
      val query = queries.next()
      val ansi = random.nextInt(3) > 0
      withConf("spark.sql.ansi.enabled" -> ansi.toString, "spark.sql.files.maxPartitionBytes" -> Seq("16000", "128m")(random.nextInt(2)), "spark.sql.files.openCostInBytes" -> "1") {
        def on(table: String) = spark.sql(query.replace("FROM %s", s"FROM $table"))
        val wanted = Try(rows(on("expected")))
        for (table <- tables.keys) {
          val clue = s"seed $seed, $table, ANSI $ansi: $query"
          val got = Try(rows(on(table)))
          // Whether a sum that ends within range overflows on the way depends on the order of its rows.
          val overflowsOnTheWay = Seq(wanted, got).flatMap(_.failed.toOption).exists(_.toString.contains("try_add")) && query.contains("sum(")
          if (!overflowsOnTheWay) assert(got.toOption == wanted.toOption, s"$clue ${got.failed.toOption} ${wanted.failed.toOption}")
          got.failed.foreach(error => assert(error.toString.contains("OVERFLOW") || error.toString.contains("OUT_OF_RANGE"), s"$clue: $error"))
          if (on(table).queryExecution.optimizedPlan.exists(_.toString.matches("(?s).*partial\\d.*"))) pushed += 1
        }
      }
    }
    assert(pushed > 0)
  }

  for (seed <- seeds) test(s"our files, seed $seed") {
    val table = RandomTable.of(seed, 500, types.asJava)
    // Sorted in part, so that statistics prune; and one file lacks a column.
    val order = table.schema.names.get(1 + seed % 4)
    val sorted = table.rows.asScala.toSeq.sortBy(row => Option(row.get(1 + seed % 4)).map(_.asInstanceOf[Number].longValue))
    val (whole, partial) = sorted.splitAt(420)
    val last = types.size - 1
    val tables = formats.map { name =>
      val (folder, format) = (Files.createDirectories(Paths.get(freshPath())), Tables.named(name))
      Files.write(folder.resolve(s"a.$name"), Rows.write(format, table.schema, WriteOptions.DEFAULT.withBloomFilters(order, "c6", "c5", "c15"), whole.asJava, 60))
      val narrower = new io.btx.format.`type`.Schema(table.schema.fields.subList(0, last))
      Files.write(folder.resolve(s"b.$name"), Rows.write(format, narrower, WriteOptions.DEFAULT, partial.map(_.subList(0, last)).asJava, 3 + 37 * (seed % 2)))
      name -> spark.read.format(name).load(folder.toString)
    }
    val filled = partial.map(row => (row.subList(0, last).asScala :+ null).asJava)
    compare(seed, inMemory(SparkTypes.toSpark(table.schema), whole ++ filled), tables.toMap)
  }

  for (seed <- seeds) test(s"esProc's files, with a modify area and mixed types, seed $seed") {
    val table = RandomTable.of(seed, 400, types.drop(1).filter(_.kind != Kind.BINARY).asJava)
    val names = "id" +: table.schema.names.asScala.toSeq :+ "mixed"
    def mixed(id: Int): AnyRef = if (id % 7 == 3) s"s$id" else Int.box(1000 - id)
    val rows = table.rows.asScala.toSeq.zipWithIndex.map { case (row, id) => ((Long.box(2L * id): AnyRef) +: row.asScala :+ mixed(id)).asJava }
    val changes = rows.slice(0, 40).zipWithIndex.map { case (row, i) => ((Long.box(19L * i): AnyRef) +: row.asScala.tail).asJava }
    val folder = Files.createDirectories(Paths.get(freshPath()))
    val esproc = Esproc.on(folder.resolve("t.ctx")).run(s"t=f.create(#${names.mkString(",")})", "t.close()")
    rows.grouped(50).foreach(group => esproc.setTable("more", names.asJava, group.asJava).change("t.append(more.cursor())"))
    esproc.setTable("changes", names.asJava, changes.drop(20).asJava).change("t.update(changes)", "t.delete(more.m(3:20))")
    esproc.set("copy", folder.resolve("t.btx").toString).change("file(copy).export@b(t.cursor())")
    // esProc rounds some doubles each time it writes them, so each file is compared with its own rows.
    for (name <- formats) {
      val path = folder.resolve(s"t.$name")
      val file = Tables.open(path)
      val stored = collection.mutable.Buffer.empty[java.util.List[AnyRef]]
      val schema = Tables.schema(file)
      try Tables.forEachRow(file, schema, row => { stored += row; true }) finally file.close()
      assert(stored.size == esproc.query("t.cursor(id).fetch()").size)
      if (name == "ctx" || seed == 1) compare(seed + 100, inMemory(SparkTypes.toSpark(schema), stored.toSeq), Map(name -> spark.read.format(name).load(path.toString)))
    }
  }
}
