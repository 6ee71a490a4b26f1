package io.btx.format.ctx;

import io.btx.format.io.Bytes;
import io.btx.format.vector.Vector;
import java.util.Arrays;

/**
 * Finds the distinct values of a scalar vector, giving up as soon as a dictionary cannot hold them.
 */
final class DictionaryBuilder {
  /** Sparse enough that nearly every look-up is settled by its first slot. */
  private static final int SLOT_BITS = 11;

  private final byte[] slots = new byte[1 << SLOT_BITS];

  /** For each code, a row that holds its value. */
  private final int[] firstRows = new int[FrameKind.MAX_DICTIONARY + 1];

  private final long[] keys = new long[FrameKind.MAX_DICTIONARY + 1];
  private byte[] codes = new byte[0];
  private int size;

  /** From 1, one per row. */
  byte[] codes() {
    return codes;
  }

  int size() {
    return size;
  }

  /** Returns false if there are too many values. Doubles are told apart by their bits. */
  boolean build(Vector vector) {
    int rows = vector.size();
    if (codes.length < rows) {
      codes = new byte[rows];
    }
    Arrays.fill(slots, (byte) 0);
    size = 0;
    long[] values = vector.values();
    byte[] bytes = vector.type().isBytes() ? vector.bytes() : null;
    int nullCode = 0;
    for (int row = 0; row < rows; row++) {
      int code;
      if (vector.isNull(row)) {
        nullCode = nullCode == 0 ? add(row, 0) : nullCode;
        code = nullCode;
      } else {
        code = bytes == null ? codeOfNumber(values[row], row) : codeOfBytes(bytes, values, row);
      }
      if (code == 0) {
        return false;
      }
      codes[row] = (byte) code;
    }
    return true;
  }

  private static int slot(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> (64 - SLOT_BITS));
  }

  private int codeOfNumber(long value, int row) {
    for (int slot = slot(value); ; slot = (slot + 1) & (slots.length - 1)) {
      int code = slots[slot];
      if (code == 0) {
        return claim(slot, row, value);
      } else if (keys[code] == value) {
        return code;
      }
    }
  }

  private int codeOfBytes(byte[] bytes, long[] spans, int row) {
    int start = Vector.start(spans[row]);
    int length = Vector.length(spans[row]);
    // Up to seven bytes and their length are their own key; longer values are hashed, then
    // compared.
    long key =
        length < 8
            ? Bytes.prefixLe(bytes, start, length) | (long) length << 56
            : Bytes.hash(bytes, start, length) | Long.MIN_VALUE;
    for (int slot = slot(key); ; slot = (slot + 1) & (slots.length - 1)) {
      int code = slots[slot];
      if (code == 0) {
        return claim(slot, row, key);
      } else if (keys[code] == key) {
        long entry = spans[firstRows[code]];
        if (key >= 0
            || (Vector.length(entry) == length
                && Bytes.equal(bytes, start, bytes, Vector.start(entry), length))) {
          return code;
        }
      }
    }
  }

  private int claim(int slot, int row, long key) {
    int code = add(row, key);
    slots[slot] = (byte) code;
    return code;
  }

  private int add(int row, long key) {
    if (size == FrameKind.MAX_DICTIONARY) {
      return 0;
    }
    size++;
    firstRows[size] = row;
    keys[size] = key;
    return size;
  }

  /** The row that the entry with this index, from 0, was taken from. */
  int rowOf(int entry) {
    return firstRows[entry + 1];
  }
}
