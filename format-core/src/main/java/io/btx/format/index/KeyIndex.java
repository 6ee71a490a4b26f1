package io.btx.format.index;

import io.btx.format.io.Bytes;
import io.btx.format.type.SerialBytes;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows by 16-byte key. Only the layers that vary count: each byte that occurs in one is given
 * a digit, and the digits make a number that addresses an array. Where that array would be mostly
 * empty, the number is hashed instead, so memory stays within 64 bytes a key.
 */
public final class KeyIndex {
  /** What {@link #find} and {@link #next} return for no row. */
  public static final int NONE = -1;

  private static final int MAX_SLOTS_PER_KEY = 8;
  private static final long MAX_CODES = 1L << 32;

  /** So negative that no sum of other layers makes up for it. */
  private static final long ABSENT = Long.MIN_VALUE / (2 * SerialBytes.LENGTH);

  private final long[] highs;
  private final long[] lows;
  private final int[] layers;

  /** For each varying layer and byte, its digit times the layer's place value. */
  private final long[] digits;

  private final long constantHigh;
  private final long constantLow;
  private final long highMask;
  private final long lowMask;

  /** Whether a key's number fits 32 bits, and so stands for it exactly. */
  private final boolean numbered;

  /** One more than the first row of each number; empty if the index hashes. */
  private final int[] direct;

  /** The number, or part of the hash, above one more than the first row. */
  private final long[] hashed;

  private int @Nullable [] nextRows;

  /** Indexes the key of each row, given as its first and last eight bytes. The arrays are kept. */
  public KeyIndex(long[] highs, long[] lows) {
    this.highs = highs;
    this.lows = lows;
    int rows = highs.length;
    constantHigh = rows == 0 ? 0 : highs[0];
    constantLow = rows == 0 ? 0 : lows[0];
    long highBits = varyingBits(highs);
    long lowBits = varyingBits(lows);
    layers =
        IntStream.range(0, SerialBytes.LENGTH)
            .filter(layer -> layerOf(highBits, lowBits, layer) != 0)
            .toArray();
    highMask = ~highBits;
    lowMask = ~lowBits;
    digits = new long[layers.length << 8];
    long codes = assignDigits();
    numbered = codes <= MAX_CODES;
    boolean dense = codes <= Math.min(1 << 30, (long) MAX_SLOTS_PER_KEY * rows + 256);
    direct = new int[dense ? (int) codes : 0];
    hashed = new long[dense ? 0 : Math.multiplyExact(Integer.highestOneBit(rows + rows / 2), 2)];
    for (int row = rows - 1; row >= 0; row--) {
      add(row);
    }
  }

  private static long varyingBits(long[] words) {
    long varying = 0;
    for (long word : words) {
      varying |= word ^ words[0];
    }
    return varying;
  }

  private static int layerOf(long high, long low, int layer) {
    return (int) ((layer < Long.BYTES ? high : low) >>> (56 - 8 * (layer & 7))) & 0xFF;
  }

  /** Returns how many numbers there are, or some count above the most that can be used. */
  private long assignDigits() {
    long placeValue = 1;
    for (int i = layers.length - 1; i >= 0 && placeValue <= MAX_CODES; i--) {
      boolean[] occurs = new boolean[256];
      for (int row = 0; row < highs.length; row++) {
        occurs[layerOf(highs[row], lows[row], layers[i])] = true;
      }
      int digit = 0;
      for (int value = 0; value < occurs.length; value++) {
        digits[i << 8 | value] = occurs[value] ? placeValue * digit++ : ABSENT;
      }
      placeValue *= digit;
    }
    return placeValue;
  }

  /** The key's number, or its hash; negative if no key can be equal to it. */
  private long code(long high, long low) {
    if (!numbered) {
      return Bytes.hash(Bytes.hash(high) + low) >>> 32;
    }
    long code =
        (((high ^ constantHigh) & highMask) | ((low ^ constantLow) & lowMask)) == 0 ? 0 : ABSENT;
    for (int i = 0; i < layers.length; i++) {
      code += digits[i << 8 | layerOf(high, low, layers[i])];
    }
    return code;
  }

  private int slot(long code, long high, long low) {
    int mask = hashed.length - 1;
    int slot = (int) ((code * 0x9E3779B97F4A7C15L) >>> 32) & mask;
    for (long entry = hashed[slot]; entry != 0; slot = (slot + 1) & mask, entry = hashed[slot]) {
      if (entry >>> 32 == code
          && (numbered || (highs[(int) entry - 1] == high && lows[(int) entry - 1] == low))) {
        break;
      }
    }
    return slot;
  }

  private void add(int row) {
    long code = code(highs[row], lows[row]);
    int earlier;
    if (direct.length > 0) {
      earlier = direct[(int) code];
      direct[(int) code] = row + 1;
    } else {
      int slot = slot(code, highs[row], lows[row]);
      earlier = (int) hashed[slot];
      hashed[slot] = code << 32 | (row + 1);
    }
    if (earlier != 0) {
      nextRows = nextRows == null ? new int[highs.length] : nextRows;
      nextRows[row] = earlier;
    }
  }

  /** The first row with this key, or {@link #NONE}. */
  public int find(long high, long low) {
    return lookUp(code(high, low), high, low);
  }

  private int lookUp(long code, long high, long low) {
    if (code < 0 || highs.length == 0) {
      return NONE;
    }
    return (direct.length > 0 ? direct[(int) code] : (int) hashed[slot(code, high, low)]) - 1;
  }

  /** Finds many keys. Memory is touched in a loop of its own, so that its cache misses overlap. */
  public void find(long[] keyHighs, long[] keyLows, int count, int[] rows) {
    long[] codes = new long[Math.min(count, 512)];
    for (int from = 0; from < count; from += codes.length) {
      int size = Math.min(codes.length, count - from);
      for (int i = 0; i < size; i++) {
        codes[i] = code(keyHighs[from + i], keyLows[from + i]);
      }
      for (int i = 0; i < size; i++) {
        rows[from + i] = lookUp(codes[i], keyHighs[from + i], keyLows[from + i]);
      }
    }
  }

  /** The next row with the same key as this one, or {@link #NONE}. */
  public int next(int row) {
    return nextRows == null ? NONE : nextRows[row] - 1;
  }

  public boolean hasDuplicates() {
    return nextRows != null;
  }

  /** The memory of the index's arrays, the keys included. */
  public long bytes() {
    return Long.BYTES * (2L * highs.length + hashed.length + digits.length)
        + Integer.BYTES * ((long) direct.length + (nextRows == null ? 0 : nextRows.length));
  }
}
