package io.btx.format.type;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** esProc's layered key: 16 bytes, filled from the left and padded with zeros. */
public record SerialBytes(long high, long low) {
  public static final int LENGTH = 16;

  /** The key that starts with these bytes. */
  public static SerialBytes of(byte[] bytes, int offset, int length) {
    ByteBuffer padded = ByteBuffer.allocate(LENGTH).put(bytes, offset, length);
    return new SerialBytes(padded.getLong(0), padded.getLong(Long.BYTES));
  }

  /** Some bytes of a key as one number, counting those past its end as zeros. */
  public static long layer(byte[] bytes, int start, int length, int offset, int width) {
    long value = 0;
    for (int at = offset; at < offset + width; at++) {
      value = value << 8 | (at < length ? bytes[start + at] & 0xFF : 0);
    }
    return value;
  }

  public byte[] toBytes() {
    return ByteBuffer.allocate(LENGTH).putLong(high).putLong(low).array();
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(toBytes());
  }
}
