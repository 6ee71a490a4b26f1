package io.btx.format.query;

import io.btx.format.io.Bytes;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * Starts with, ends with, contains, or any LIKE pattern whose only wildcard is the percent sign.
 */
final class Pattern extends ValueTest {
  private static final int LOOK_AHEAD = 1024;

  /** Padded. The first is the prefix, the last the suffix; either may be empty. */
  private final byte[][] parts;

  private final int[] lengths;
  private final int totalLength;

  Pattern(int column, List<byte[]> given, boolean negated) {
    super(column, negated);
    if (given.size() < 2) {
      throw new IllegalArgumentException(
          "A pattern needs a prefix and a suffix, which may be empty");
    }
    lengths = given.stream().mapToInt(part -> part.length).toArray();
    parts =
        given.stream()
            .map(part -> Arrays.copyOf(part, part.length + Bytes.PADDING))
            .toArray(byte[][]::new);
    totalLength = Arrays.stream(lengths).sum();
  }

  @Override
  int select(Vector flat, int[] rows, int count, int[] kept) {
    byte[] bytes = flat.bytes();
    long[] spans = flat.values();
    // Where most rows are tested, one search runs across many, and those it passes need no other.
    boolean ahead = parts.length > 2 && lengths[1] > 0 && count > flat.size() / 4;
    int clearFrom = 0;
    int clearTo = 0;
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int start = Vector.start(spans[row]);
      int end = start + Vector.length(spans[row]);
      ahead &= start >= clearFrom;
      if (ahead && end > clearTo) {
        int limit = Math.min(end + LOOK_AHEAD, bytes.length - Bytes.PADDING);
        int found = findEnd(bytes, start, limit, parts[1], lengths[1]);
        clearFrom = start;
        clearTo = found < 0 ? limit : found - 1;
      }
      if (((!ahead || end > clearTo) && matches(bytes, start, end - start)) != negated) {
        kept[size++] = row;
      }
    }
    return size;
  }

  private boolean matches(byte[] bytes, int start, int length) {
    int last = parts.length - 1;
    int end = start + length - lengths[last];
    if (length < totalLength
        || (lengths[0] > 0 && !Bytes.equal(bytes, start, parts[0], 0, lengths[0]))
        || (lengths[last] > 0 && !Bytes.equal(bytes, end, parts[last], 0, lengths[last]))) {
      return false;
    }
    int at = start + lengths[0];
    for (int part = 1; part < last && at >= 0; part++) {
      at = lengths[part] == 0 ? at : findEnd(bytes, at, end, parts[part], lengths[part]);
    }
    return at >= 0;
  }

  /**
   * Tries eight places at a time by the part's first and last byte. Returns where it ends, or -1.
   */
  private static int findEnd(byte[] bytes, int from, int to, byte[] part, int length) {
    long first = (part[0] & 0xFF) * Bytes.LOW_BITS;
    long last = (part[length - 1] & 0xFF) * Bytes.LOW_BITS;
    for (int at = from; at <= to - length; at += Long.BYTES) {
      long candidates =
          Bytes.zeroBytes(
              (Bytes.getLongLe(bytes, at) ^ first)
                  | (Bytes.getLongLe(bytes, at + length - 1) ^ last));
      for (; candidates != 0; candidates &= candidates - 1) {
        int start = at + (Long.numberOfTrailingZeros(candidates) >> 3);
        if (start <= to - length && Bytes.equal(bytes, start, part, 0, length)) {
          return start + length;
        }
      }
    }
    return -1;
  }

  @Override
  Verdict judgeValues(ColumnStatistics statistics, int segment) {
    int min = statistics.min().isNull(segment) ? -1 : compareToPrefix(statistics.min(), segment);
    int max = statistics.max().isNull(segment) ? 1 : compareToPrefix(statistics.max(), segment);
    if (min > 0 || max < 0) {
      return Verdict.NONE;
    }
    return min == 0 && max == 0 && totalLength == lengths[0] ? Verdict.ALL : Verdict.SOME;
  }

  private int compareToPrefix(Vector bound, int row) {
    long span = bound.values()[row];
    return Bytes.compare(
        bound.bytes(),
        Vector.start(span),
        Math.min(Vector.length(span), lengths[0]),
        parts[0],
        0,
        lengths[0]);
  }

  @Override
  int cost() {
    return parts.length > 2 ? 10 : 4;
  }
}
