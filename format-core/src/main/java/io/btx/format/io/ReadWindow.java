package io.btx.format.io;

import java.io.IOException;

/** A buffer over a stretch of a file that is read mostly forwards. */
public final class ReadWindow {
  private final Input input;
  private final int readAhead;
  private byte[] bytes = Bytes.padded(0);
  private long start;
  private int size;

  public ReadWindow(Input input, int readAhead) {
    this.input = input;
    this.readAhead = readAhead;
  }

  public byte[] bytes() {
    return bytes;
  }

  /** The file position of the buffer's first byte. */
  public long start() {
    return start;
  }

  public long end() {
    return start + size;
  }

  /**
   * Loads a range, reading ahead no further than {@code horizon}, and returns its buffer offset.
   */
  public int require(long position, int length, long horizon) throws IOException {
    if (position >= start && position + length <= end()) {
      return (int) (position - start);
    }
    if (position + length > input.length()) {
      throw CorruptFileException.cutShort(input, position + length);
    }
    int wanted = (int) Math.max(length, Math.min(readAhead, horizon - position));
    int kept = position >= start && position < end() ? (int) (end() - position) : 0;
    byte[] target = Bytes.atLeast(bytes, wanted);
    System.arraycopy(bytes, size - kept, target, 0, kept);
    bytes = target;
    start = position;
    size = kept;
    input.read(position + kept, bytes, kept, wanted - kept);
    size = wanted;
    return 0;
  }
}
