package io.btx.it

import java.lang.invoke.MethodType
import java.lang.reflect.Modifier
import java.util.jar.JarFile

import scala.collection.mutable
import scala.util.Try

import org.apache.xbean.asm9.{ClassReader, ClassVisitor, MethodVisitor, Opcodes}
import org.scalatest.funsuite.AnyFunSuite

/** The jar is compiled against one Spark and run on others, so every call in it must still resolve. */
class LinkageSuite extends AnyFunSuite {
  private val loader = getClass.getClassLoader
  private lazy val jar = new JarFile(classOf[io.btx.spark.BtxSource].getProtectionDomain.getCodeSource.getLocation.toURI.getPath)
  private lazy val classFiles = java.util.Collections.list(jar.entries()).toArray(Array.empty[java.util.jar.JarEntry])
    .filter(entry => entry.getName.startsWith("io/btx/spark/") && !entry.getName.contains("/shaded/") && entry.getName.endsWith(".class"))

  private def load(internalName: String) = Class.forName(internalName.replace('/', '.'), false, loader)

  private def lineage(owner: Class[_]): Seq[Class[_]] =
    if (owner == null) Nil else owner +: (owner.getSuperclass +: owner.getInterfaces.toSeq).flatMap(lineage)

  private def resolves(owner: String, name: String, descriptor: String): Boolean = Try {
    val wanted = MethodType.fromMethodDescriptorString(descriptor, loader)
    if (name == "<init>") load(owner).getDeclaredConstructor(wanted.parameterArray(): _*) != null
    else (lineage(load(owner)) :+ classOf[Object]).flatMap(_.getDeclaredMethods.toSeq).exists { method =>
      method.getName == name && MethodType.methodType(method.getReturnType, method.getParameterTypes) == wanted
    }
  }.getOrElse(false)

  test("every call into Spark, Scala and Hadoop resolves") {
    val calls = mutable.Set.empty[(String, String, String)]
    val methods = new MethodVisitor(Opcodes.ASM9) {
      override def visitMethodInsn(opcode: Int, owner: String, name: String, descriptor: String, onInterface: Boolean): Unit =
        if (!owner.startsWith("java/") && !owner.startsWith("[")) calls += ((owner, name, descriptor))
    }
    val classes = new ClassVisitor(Opcodes.ASM9) {
      override def visitMethod(access: Int, name: String, descriptor: String, signature: String, thrown: Array[String]) = methods
    }
    classFiles.foreach(entry => new ClassReader(jar.getInputStream(entry)).accept(classes, 0))
    assert(calls.count(_._1.startsWith("org/apache/spark")) > 100)
    assert(calls.filterNot((resolves _).tupled) == Set.empty)
  }

  test("no class lacks a method that this Spark's interfaces require") {
    val concrete = classFiles.map(entry => load(entry.getName.stripSuffix(".class"))).filterNot(c => Modifier.isAbstract(c.getModifiers))
    assert(concrete.flatMap(c => c.getMethods.filter(m => Modifier.isAbstract(m.getModifiers)).map(m => s"${c.getName}: $m")).toSeq == Nil)
  }
}
