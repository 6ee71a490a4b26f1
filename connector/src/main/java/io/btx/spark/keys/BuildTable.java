package io.btx.spark.keys;

import io.btx.format.index.KeyIndex;
import io.btx.format.io.Bytes;
import io.btx.format.type.SerialBytes;
import io.btx.format.vector.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The rows of a key join's build side, and their index. The first column is the key. */
final class BuildTable {
  /**
   * A binary column may hold values of any length. Those that are no serial bytes get made-up ones.
   */
  private final Map<ByteBuffer, Long> oddKeys = new HashMap<>();

  private final Vector[] columns;
  private final KeyIndex index;
  private final int nullRow;
  private final boolean hasOddKeys;

  /** The first eight bytes of the made-up keys, which no real key has. */
  private final long oddHigh;

  BuildTable(Vector[] columns) {
    this.columns = columns;
    Vector keys = columns[0];
    nullRow = keys.size();
    long[] highs = new long[nullRow];
    long[] lows = new long[nullRow];
    int[] odd = split(keys, highs, lows);
    oddHigh = odd.length == 0 ? 0 : unused(highs);
    for (int row : odd) {
      highs[row] = oddHigh;
      lows[row] =
          keys.isNull(row)
              ? 0
              : oddKeys.computeIfAbsent(
                  ByteBuffer.wrap(keys.getBytes(row)), key -> oddKeys.size() + 1L);
    }
    index = new KeyIndex(highs, lows);
    hasOddKeys = odd.length > 0;
    for (Vector column : columns) {
      column.setNull(column.grow(1));
    }
  }

  private static long unused(long[] words) {
    long candidate = Long.MIN_VALUE;
    for (long word : Arrays.stream(words).sorted().toArray()) {
      candidate += word == candidate ? 1 : 0;
    }
    return candidate;
  }

  /**
   * Takes each key apart into two words, and returns the rows that are null or not 16 bytes long.
   */
  private static int[] split(Vector keys, long[] highs, long[] lows) {
    byte[] bytes = keys.bytes();
    long[] spans = keys.values();
    IntStream.Builder odd = IntStream.builder();
    for (int row = 0, size = keys.size(); row < size; row++) {
      highs[row] = Bytes.getLong(bytes, Vector.start(spans[row]));
      lows[row] = Bytes.getLong(bytes, Vector.start(spans[row]) + Long.BYTES);
      if (Vector.length(spans[row]) != SerialBytes.LENGTH || keys.isNull(row)) {
        odd.add(row);
      }
    }
    return odd.build().toArray();
  }

  /** Finds the first row for each key, using two arrays as scratch. */
  void find(Vector keys, long[] highs, long[] lows, int[] rows) {
    int[] odd = split(keys, highs, lows);
    index.find(highs, lows, keys.size(), rows);
    for (int row = 0; hasOddKeys && row < keys.size(); row++) {
      rows[row] = highs[row] == oddHigh ? KeyIndex.NONE : rows[row];
    }
    for (int row : odd) {
      Long low = keys.isNull(row) ? null : oddKeys.get(ByteBuffer.wrap(keys.getBytes(row)));
      rows[row] = low == null ? KeyIndex.NONE : index.find(oddHigh, low);
    }
  }

  KeyIndex index() {
    return index;
  }

  Vector column(int column) {
    return columns[column];
  }

  /** A row of nulls, for the rows of an outer join that find no partner. */
  int nullRow() {
    return nullRow;
  }
}
