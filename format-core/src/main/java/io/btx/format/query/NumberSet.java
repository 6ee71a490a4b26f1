package io.btx.format.query;

import io.btx.format.io.Bytes;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A number, date or time that is one of a list. */
final class NumberSet extends ValueTest {
  /** A longer list would pass nearly any Bloom filter. */
  static final int MAX_BLOOM_PROBES = 256;

  /** A bitmap of the list's range is used while it takes no more than this many bits per value. */
  private static final int BITS_PER_VALUE = 4096;

  private static final int MAX_BITS = 1 << 26;

  private final long[] sorted;
  private transient volatile @Nullable Lookup lookup;

  /**
   * Either a bit for each key in the range, or a hash table in which the lowest key marks a gap.
   */
  private record Lookup(boolean bitmap, long[] words) {}

  NumberSet(int column, Vector literals, boolean negated) {
    super(column, negated);
    sorted =
        IntStream.range(0, literals.size()).mapToLong(row -> key(literals, row)).sorted().toArray();
  }

  private Lookup lookup() {
    Lookup built = lookup;
    if (built != null) {
      return built;
    }
    long range = sorted[sorted.length - 1] - sorted[0];
    boolean bitmap =
        range >= 0 && range < Math.min(MAX_BITS, (long) BITS_PER_VALUE * sorted.length);
    long[] words =
        new long[bitmap ? (int) (range >> 6) + 1 : Integer.highestOneBit(sorted.length) * 8];
    Arrays.fill(words, bitmap ? 0 : sorted[0]);
    for (long key : sorted) {
      if (bitmap) {
        words[(int) ((key - sorted[0]) >> 6)] |= 1L << (key - sorted[0]);
      } else {
        words[slot(words, key)] = key;
      }
    }
    built = new Lookup(bitmap, words);
    lookup = built;
    return built;
  }

  private int slot(long[] table, long key) {
    int slot = (int) Bytes.hash(key) & (table.length - 1);
    while (table[slot] != key && table[slot] != sorted[0]) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }

  @Override
  int select(Vector flat, int[] rows, int count, int[] kept) {
    if (sorted.length == 0) {
      System.arraycopy(rows, 0, kept, 0, count);
      return negated ? count : 0;
    }
    Lookup table = lookup();
    long[] words = table.words;
    long[] values = flat.values();
    boolean floating = flat.type().kind().isFloating();
    long min = sorted[0];
    long max = sorted[sorted.length - 1];
    int flip = negated ? 1 : 0;
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      long key = floating ? Order.doubleKey(values[row]) : values[row];
      int found = 0;
      if (key >= min && key <= max) {
        found =
            table.bitmap
                ? (int) (words[(int) ((key - min) >> 6)] >>> (key - min)) & 1
                : key == min || words[slot(words, key)] == key ? 1 : 0;
      }
      kept[size] = row;
      size += found ^ flip;
    }
    return size;
  }

  @Override
  Verdict judgeValues(ColumnStatistics statistics, int segment) throws IOException {
    long min = keyOr(statistics.min(), segment, Long.MIN_VALUE);
    long max = keyOr(statistics.max(), segment, Long.MAX_VALUE);
    int found = Arrays.binarySearch(sorted, min);
    int first = found < 0 ? ~found : found;
    if (first == sorted.length || sorted[first] > max) {
      return Verdict.NONE;
    } else if (min == max) {
      return Verdict.ALL;
    }
    long[] hashes =
        Arrays.stream(sorted, first, sorted.length)
            .takeWhile(key -> key <= max)
            .limit(MAX_BLOOM_PROBES + 1)
            .map(Bytes::hash)
            .toArray();
    return negated
            || hashes.length > MAX_BLOOM_PROBES
            || statistics.membership().mayHoldAny(segment, hashes)
        ? Verdict.SOME
        : Verdict.NONE;
  }

  @Override
  int cost() {
    return 2;
  }
}
