package io.btx.it.env

import java.net.{InetAddress, ServerSocket, Socket}
import java.nio.charset.StandardCharsets.ISO_8859_1
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.atomic.AtomicLong

import scala.util.Try

/** Stands before an HTTP server on loopback, and counts what really crosses the wire. */
final class CountingProxy(serverPort: Int) extends AutoCloseable {
  private val listener = new ServerSocket(0, 100, InetAddress.getByName(Program.Loopback))
  private val requests = new ConcurrentLinkedQueue[String]
  private val bytes = new AtomicLong
  private val RequestLine = """([A-Z]+ \S+) HTTP/1\.1\r\n""".r

  val port: Int = listener.getLocalPort

  inBackground {
    while (true) {
      val (client, server) = (listener.accept(), new Socket(Program.Loopback, serverPort))
      // A client sends the head of a request in one write, and only after the previous answer.
      inBackground(pump(client, server)((chunk, size) => RequestLine.findPrefixMatchOf(new String(chunk, 0, size, ISO_8859_1)).foreach(line => requests.add(line.group(1)))))
      inBackground(pump(server, client)((_, size) => bytes.addAndGet(size)))
    }
  }

  /** Each loop here ends with the exception of a closed socket. */
  private def inBackground(loop: => Unit): Unit = {
    val thread = new Thread(() => Try(loop))
    thread.setDaemon(true)
    thread.start()
  }

  private def pump(from: Socket, to: Socket)(count: (Array[Byte], Int) => Any): Unit =
    try {
      to.setTcpNoDelay(true)
      val chunk = new Array[Byte](1 << 16)
      Iterator.continually(from.getInputStream.read(chunk)).takeWhile(_ >= 0).foreach { size =>
        count(chunk, size)
        to.getOutputStream.write(chunk, 0, size)
      }
    } finally Seq(from, to).foreach(_.close())

  def measure(body: => Any): Traffic = {
    requests.clear()
    bytes.set(0)
    body
    Traffic(requests.toArray(Array.empty[String]).toSeq, bytes.get)
  }

  override def close(): Unit = listener.close()
}

final case class Traffic(requests: Seq[String], bytesReceived: Long)
