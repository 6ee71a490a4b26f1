package io.btx.spark.keys;

import io.btx.format.type.SerialBytes;
import io.btx.format.vector.ValueText;
import org.apache.spark.unsafe.types.UTF8String;

/** What the SQL functions call from generated code. */
public final class SerialKeys {
  private SerialKeys() {}

  /** Adds a layer's bytes to the eight bytes of a key that start at {@code wordOffset}. */
  public static long place(long word, long value, int offset, int width, int wordOffset) {
    if (value < 0 || (width < Long.BYTES && value >>> (8 * width) != 0)) {
      throw new IllegalArgumentException(
          "The value "
              + value
              + " does not fit the layer of "
              + width
              + (width == 1 ? " byte" : " bytes")
              + " at byte "
              + (offset + 1)
              + " of a serial key. Layers hold numbers from 0; widen one with serial_bytes_sized");
    }
    int shift = 8 * (wordOffset + Long.BYTES - offset - width);
    return word | (shift >= 0 ? value << shift : shift > -Long.SIZE ? value >>> -shift : 0);
  }

  public static byte[] join(long high, long low) {
    return new SerialBytes(high, low).toBytes();
  }

  /** Unlike a cast, this never gives null or drops a fraction. */
  public static long parse(UTF8String number) {
    try {
      return number.toLongExact();
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "A layer of a serial key must be a whole number, not "
              + ValueText.quoted(number.toString()),
          e);
    }
  }

  public static long layer(byte[] key, int position, int width) {
    if (position < 1
        || width < 1
        || width > Long.BYTES
        || position - 1 > SerialBytes.LENGTH - width) {
      throw new IllegalArgumentException(
          "A serial key has bytes 1 to 16, of which a layer takes 1 to 8; not "
              + width
              + " from byte "
              + position);
    }
    return SerialBytes.layer(key, 0, key.length, position - 1, width);
  }
}
