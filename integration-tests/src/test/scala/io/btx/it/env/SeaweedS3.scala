package io.btx.it.env

import java.nio.file.{Files, Paths}

/** SeaweedFS as an S3 server on loopback, with one user. */
final class SeaweedS3(folder: String, accessKey: String, secretKey: String) extends AutoCloseable {
  private val ports = (for (role <- Seq("master", "volume", "filer", "s3"); kind <- Seq("port", "port.grpc")) yield s"$role.$kind" -> Program.freePort()).toMap

  val port: Int = ports("s3.port")

  private val users = Files.writeString(Files.createDirectories(Paths.get(folder)).resolve("users.json"),
    s"""{"identities": [{"name": "test", "credentials": [{"accessKey": "$accessKey", "secretKey": "$secretKey"}], "actions": ["Admin"]}]}""")

  private val server = new Program(folder, Seq("weed", "server", s"-dir=$folder", s"-ip=${Program.Loopback}", s"-ip.bind=${Program.Loopback}",
    "-master.telemetry=false", "-master.volumeSizeLimitMB=256", "-volume.max=64", "-volume.minFreeSpace=0", "-s3", s"-s3.config=$users", "-s3.port.iceberg=0",
    s"-s3.localSocket=$folder/s3.sock", s"-filer.localSocket=$folder/filer.sock") ++ ports.map { case (name, number) => s"-$name=$number" })

  def createBucket(name: String): Unit = {
    server.awaitPort(port)
    new Program(folder, Seq("sh", "-c", s"echo s3.bucket.create -name $name | weed shell -master=${address("master")} -filer=${address("filer")}")).result()
  }

  private def address(role: String) = s"${Program.Loopback}:${ports(s"$role.port")}.${ports(s"$role.port.grpc")}"

  override def close(): Unit = server.close()
}
