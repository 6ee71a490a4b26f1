package io.btx.format.index;

import io.btx.format.io.Bytes;
import io.btx.format.type.SerialBytes;
import java.util.Arrays;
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

  private static final int BATCH = 512;

  /** Both words of each row's key, side by side; empty if numbers tell keys apart. */
  private final long[] keys;

  private final int rows;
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

  /** Indexes the key of each row, given as its first and last eight bytes. */
  public KeyIndex(long[] highs, long[] lows) {
    rows = highs.length;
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
    long codes = assignDigits(highs, lows);
    numbered = codes <= MAX_CODES;
    keys = new long[numbered ? 0 : Math.multiplyExact(2, rows)];
    Arrays.setAll(keys, i -> (i % 2 == 0 ? highs : lows)[i / 2]);
    boolean dense = codes <= Math.min(1 << 30, (long) MAX_SLOTS_PER_KEY * rows + 256);
    direct = new int[dense ? (int) codes : 0];
    hashed = new long[dense ? 0 : Math.multiplyExact(Integer.highestOneBit(rows + rows / 2), 2)];
    long[] batch = new long[BATCH];
    for (int end = rows; end > 0; end -= BATCH) {
      int from = Math.max(0, end - BATCH);
      codes(highs, lows, from, end - from, batch);
      for (int row = end - 1; row >= from; row--) {
        add(row, batch[row - from], highs[row], lows[row]);
      }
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
  private long assignDigits(long[] highs, long[] lows) {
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
    long code = base(high, low);
    for (int i = 0; i < layers.length; i++) {
      code += digits[i << 8 | layerOf(high, low, layers[i])];
    }
    return code;
  }

  /** As {@link #code} for many keys, a layer at a time. */
  private void codes(long[] highs, long[] lows, int from, int count, long[] codes) {
    for (int i = 0; i < count; i++) {
      codes[i] =
          numbered ? base(highs[from + i], lows[from + i]) : code(highs[from + i], lows[from + i]);
    }
    for (int layer = 0; numbered && layer < layers.length; layer++) {
      long[] words = layers[layer] < Long.BYTES ? highs : lows;
      int shift = 56 - 8 * (layers[layer] & 7);
      int table = layer << 8;
      for (int i = 0; i < count; i++) {
        codes[i] += digits[table + ((int) (words[from + i] >>> shift) & 0xFF)];
      }
    }
  }

  /** 0 if the key has the bits that all keys share. */
  private long base(long high, long low) {
    return (((high ^ constantHigh) & highMask) | ((low ^ constantLow) & lowMask)) == 0 ? 0 : ABSENT;
  }

  private int home(long code) {
    return (int) ((code * 0x9E3779B97F4A7C15L) >>> 32) & (hashed.length - 1);
  }

  private int slot(long code, long high, long low) {
    int slot = home(code);
    for (long entry = hashed[slot];
        entry != 0;
        slot = (slot + 1) & (hashed.length - 1), entry = hashed[slot]) {
      if (entry >>> 32 == code
          && (numbered
              || (keys[2 * (int) entry - 2] == high && keys[2 * (int) entry - 1] == low))) {
        break;
      }
    }
    return slot;
  }

  private void add(int row, long code, long high, long low) {
    int earlier;
    if (direct.length > 0) {
      earlier = direct[(int) code];
      direct[(int) code] = row + 1;
    } else {
      int slot = slot(code, high, low);
      earlier = (int) hashed[slot];
      hashed[slot] = code << 32 | (row + 1);
    }
    if (earlier != 0) {
      nextRows = nextRows == null ? new int[rows] : nextRows;
      nextRows[row] = earlier;
    }
  }

  /** The first row with this key, or {@link #NONE}. */
  public int find(long high, long low) {
    return lookUp(code(high, low), high, low);
  }

  private int lookUp(long code, long high, long low) {
    if (code < 0 || rows == 0) {
      return NONE;
    }
    return (direct.length > 0 ? direct[(int) code] : (int) hashed[slot(code, high, low)]) - 1;
  }

  /** Finds many keys. Memory is touched in a loop of its own, so that its cache misses overlap. */
  public void find(long[] highs, long[] lows, int count, int[] found) {
    long[] codes = new long[BATCH];
    for (int from = 0; from < count; from += BATCH) {
      int size = Math.min(BATCH, count - from);
      codes(highs, lows, from, size, codes);
      if (hashed.length > 0) {
        touch(codes, size, found, from);
      }
      for (int i = 0; i < size; i++) {
        found[from + i] = lookUp(codes[i], highs[from + i], lows[from + i]);
      }
    }
  }

  /**
   * Brings into the cache what probing will read. Probing branches on what it loads, so on its own
   * it would wait for each miss in turn. The results go to {@code scratch} so that the loads are
   * kept.
   */
  private void touch(long[] codes, int size, int[] scratch, int from) {
    for (int i = 0; i < size; i++) {
      scratch[from + i] = (int) hashed[home(codes[i])];
    }
    for (int i = 0; !numbered && i < size; i++) {
      int second = (int) hashed[(home(codes[i]) + 1) & (hashed.length - 1)];
      scratch[from + i] =
          (int) (keys[2 * Math.max(0, scratch[from + i] - 1)] + keys[2 * Math.max(0, second - 1)]);
    }
  }

  /** The next row with the same key as this one, or {@link #NONE}. */
  public int next(int row) {
    return nextRows == null ? NONE : nextRows[row] - 1;
  }

  public boolean hasDuplicates() {
    return nextRows != null;
  }

  /** The memory of the index's arrays. */
  public long bytes() {
    return Long.BYTES * ((long) keys.length + hashed.length + digits.length)
        + Integer.BYTES * ((long) direct.length + (nextRows == null ? 0 : nextRows.length));
  }
}
