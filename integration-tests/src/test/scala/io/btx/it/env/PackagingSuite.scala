package io.btx.it.env

import java.io.File
import java.nio.file.{Files, Paths}
import java.util.jar.JarFile

import io.btx.format.testing.Esproc

/** What `mvn -Prelease deploy` has put into target/repository. */
class PackagingSuite extends DistributionSuite {
  private val version = classOf[io.btx.spark.BtxSource].getPackage.getImplementationVersion

  private def published(artifact: String, suffix: String) = project(s"target/repository/io/btx/$artifact/$version/$artifact-$version$suffix")

  private def entries(path: String): Seq[String] = {
    val archive = new JarFile(path)
    try archive.stream.toArray.map(_.toString).filterNot(_.endsWith("/")).toSeq
    finally archive.close()
  }

  test("the connector is small, and holds nothing of Spark or esProc") {
    val connector = published("btx-spark_2.13", ".jar")
    assert(entries(connector).contains("io/btx/format/Tables.class"))
    assert(entries(connector).filterNot(_.matches("io/btx/(spark|format)/.*|META-INF/(MANIFEST.MF|LICENSE|NOTICE|services/.*)")) == Nil)
    assert(new File(connector).length < (2 << 20))
  }

  for ((artifact, someClass, needs) <- Seq(("btx-spark_2.13", "io/btx/spark/BtxSource", Nil), ("btx-format-core", "io/btx/format/Tables", Seq("lz4-java")))) {
    test(s"$artifact has sources, Javadoc and a POM that stands alone") {
      assert(entries(published(artifact, "-sources.jar")).contains(s"$someClass.java"))
      assert(entries(published(artifact, "-javadoc.jar")).contains(s"$someClass.html"))
      val text = Files.readString(Paths.get(published(artifact, ".pom")))
      val pom = scala.xml.XML.loadString(text)
      assert((pom \ "artifactId").text == artifact && !text.contains("${") && (pom \ "parent").isEmpty)
      Seq("name", "description", "licenses").foreach(element => assert((pom \ element).text.trim.nonEmpty, element))
      assert((pom \\ "dependency").filter(dependency => (dependency \ "scope").text != "provided").map(dependency => (dependency \ "artifactId").text) == needs)
    }
  }

  test("btx-format-core reads a file with no Spark on the class path") {
    val file = freshPath("people.btx")
    Esproc.on(Paths.get(file)).run("""f.export@b(to(2).new(~:id,"name"/~:name))""")
    val classPath = Seq(published("btx-format-core", ".jar"), project("examples/target/btx-examples_2.13.jar")).mkString(File.pathSeparator)
    assert(new Program(freshPath(), Seq("java", "-cp", classPath, "io.btx.examples.PrintRows", file)).result().endsWith("[1, name1]\n[2, name2]\n"))
  }
}
