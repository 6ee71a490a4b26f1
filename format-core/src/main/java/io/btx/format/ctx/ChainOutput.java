package io.btx.format.ctx;

import io.btx.format.io.ByteSink;
import java.io.IOException;
import java.io.OutputStream;

/** Lays payload out in consecutive blocks, each ending in the position of the next. */
final class ChainOutput extends OutputStream {
  private final OutputStream out;
  private final int blockSize;
  private final ByteSink pending = new ByteSink();
  private long position;

  ChainOutput(OutputStream out, int blockSize) {
    this.out = out;
    this.blockSize = blockSize;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int room = blockSize - Link.POINTER - (int) (position % blockSize);
      if (room == 0) {
        position += Link.POINTER;
        pending.putNumber(position, Link.POINTER);
      } else {
        int step = Math.min(room, length - done);
        pending.put(bytes, offset + done, step);
        position += step;
        done += step;
      }
      if (pending.size() >= 256 << 10) {
        flush();
      }
    }
  }

  /** Counts bytes that the caller wrote to the underlying stream, after a {@link #flush}. */
  void skip(long written) {
    position += written;
  }

  /** Fills the last block with zeros. */
  void endChain() {
    int padding = (int) Math.floorMod(-position, (long) blockSize);
    pending.fill(0, padding);
    position += padding;
  }

  @Override
  public void flush() throws IOException {
    pending.writeTo(out);
    pending.setSize(0);
  }
}
