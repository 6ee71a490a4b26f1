package io.btx.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Whole reads and writes on a channel. */
final class Channels {
  /** The JDK copies through a native buffer of the request's size, which should stay in cache. */
  private static final int STEP = 256 << 10;

  private Channels() {}

  /** Returns false if the file ends first. */
  static boolean readFully(FileChannel channel, long position, byte[] into, int offset, int length)
      throws IOException {
    for (int done = 0; done < length; ) {
      int read =
          channel.read(
              ByteBuffer.wrap(into, offset + done, Math.min(STEP, length - done)), position + done);
      if (read < 0) {
        return false;
      }
      done += read;
    }
    return true;
  }

  static void writeFully(FileChannel channel, byte[] bytes, int offset, int length)
      throws IOException {
    for (int done = 0; done < length; ) {
      done += channel.write(ByteBuffer.wrap(bytes, offset + done, Math.min(STEP, length - done)));
    }
  }
}
