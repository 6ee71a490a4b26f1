package io.btx.it.env

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.Path

/** A MiniDFSCluster, while the default file system stays the local one. */
class HdfsSuite extends OwnSparkSuite {
  override def settings: Map[String, String] = Map("spark.hadoop.dfs.blocksize" -> "1m", "spark.hadoop.dfs.replication" -> "1")

  private def call(target: AnyRef, method: String): AnyRef = target.getClass.getMethod(method).invoke(target)

  /** By reflection, so that the suite compiles without the profile that brings the cluster. */
  private lazy val cluster = {
    val conf = new Configuration
    conf.set("hdfs.minidfs.basedir", freshPath("hdfs"))
    call(Class.forName("org.apache.hadoop.hdfs.MiniDFSCluster$Builder").getConstructor(classOf[Configuration]).newInstance(conf).asInstanceOf[AnyRef], "build")
  }

  private lazy val root = call(cluster, "getURI").toString

  override def afterAll(): Unit =
    try call(cluster, "shutdown")
    finally super.afterAll()

  testEach("every kind of write") { format =>
    assert(new Path("/").getFileSystem(spark.sparkContext.hadoopConfiguration).getScheme == "file")
    checkWrites(format, s"$root/writes/$format")
    checkSingleFile(format, s"$root/single.$format")
  }

  test("convert")(checkConvert(s"$root/convert"))

  testEach("a file of many blocks is split, and the splits carry its hosts") { format =>
    val path = s"$root/large/$format"
    val written = spark.range(0, 200000, 1, 1).selectExpr("id", "md5(string(id)) AS text")
    written.write.format(format).save(path)
    withConf("spark.sql.files.maxPartitionBytes" -> "1m") {
      val read = spark.read.format(format).load(path)
      val splits = scans(read).head.inputRDD
      assert(splits.partitions.length > 3)
      // Spark drops the name `localhost` from a file split's hosts, but not the address.
      assert(splits.partitions.map(splits.preferredLocations(_).toList).toSet == Set(List(Program.Loopback)))
      assertSameRows(read, written)
    }
  }
}
