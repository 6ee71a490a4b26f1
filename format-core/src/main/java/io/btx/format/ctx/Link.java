package io.btx.format.ctx;

import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;

/**
 * Where a chain of blocks lies.
 *
 * @param used the payload bytes in the last block; 0 in chains that are rewritten in place
 */
record Link(long first, long last, int used, int count) {
  static final Link ABSENT = new Link(1, 0, 0, 0);

  /** The bytes at the end of each block that point to the next. */
  static final int POINTER = 5;

  static Link read(ValueInput in) {
    return new Link(in.raw40(), in.raw40(), in.rawInt(), in.rawInt());
  }

  /** A chain of this many payload bytes in consecutive blocks. */
  static Link contiguous(long first, long bytes, int blockSize) {
    if (bytes == 0) {
      return ABSENT;
    }
    int payload = blockSize - POINTER;
    long before = (bytes - 1) / payload;
    return new Link(
        first,
        first + before * blockSize,
        (int) (bytes - before * payload),
        Math.toIntExact(before + 1));
  }

  void write(ByteSink out) {
    out.putNumber(first, POINTER);
    out.putNumber(last, POINTER);
    out.putInt(used);
    out.putInt(count);
  }

  boolean isAbsent() {
    return first == ABSENT.first;
  }

  /** The file position of a payload byte of a chain in consecutive blocks. */
  long position(long offset, int blockSize) {
    int payload = blockSize - POINTER;
    return first + offset / payload * blockSize + offset % payload;
  }
}
