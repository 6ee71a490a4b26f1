package io.btx.format.vector;

import io.btx.format.io.Bytes;

/**
 * Where the smallest and the largest value of a flat scalar vector are, in SQL's {@link Order}.
 *
 * @param minRow -1 if every row is null, as is {@code maxRow}
 */
public record Extremes(int nulls, int minRow, int maxRow) {
  public static Extremes of(Vector vector) {
    int size = vector.size();
    int nulls = 0;
    if (vector.hasNulls()) {
      byte[] flags = vector.nulls();
      for (int row = 0; row < size; row++) {
        nulls += flags[row];
      }
    }
    if (nulls == size || vector.type().kind().isNested()) {
      return new Extremes(nulls, -1, -1);
    }
    int first = 0;
    while (vector.isNull(first)) {
      first++;
    }
    return vector.type().isBytes()
        ? ofBytes(vector, nulls, first)
        : ofNumbers(vector, nulls, first);
  }

  private static Extremes ofNumbers(Vector vector, int nulls, int first) {
    long[] values = vector.values();
    byte[] flags = vector.nulls();
    boolean floating = vector.type().kind().isFloating();
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    int minRow = first;
    int maxRow = first;
    for (int row = first, size = vector.size(); row < size; row++) {
      long key = floating ? Order.doubleKey(values[row]) : values[row];
      if (key < min && flags[row] == 0) {
        min = key;
        minRow = row;
      }
      if (key > max && flags[row] == 0) {
        max = key;
        maxRow = row;
      }
    }
    return new Extremes(nulls, minRow, maxRow);
  }

  private static Extremes ofBytes(Vector vector, int nulls, int first) {
    boolean wide = vector.type().isWideDecimal();
    long[] spans = vector.values();
    byte[] flags = vector.nulls();
    byte[] bytes = vector.bytes();
    int minRow = first;
    int maxRow = first;
    long minHead = head(bytes, spans[first]);
    long maxHead = minHead;
    for (int row = first + 1, size = vector.size(); row < size; row++) {
      long head = head(bytes, spans[row]);
      // The first eight bytes settle nearly every row without a full comparison.
      boolean mayBeLess =
          wide || head < minHead || (head == minHead && mayDiffer(spans[row], spans[minRow]));
      if (mayBeLess && flags[row] == 0 && Order.compare(vector, row, vector, minRow) < 0) {
        minRow = row;
        minHead = head;
      }
      boolean mayBeMore =
          wide || head > maxHead || (head == maxHead && mayDiffer(spans[row], spans[maxRow]));
      if (mayBeMore && flags[row] == 0 && Order.compare(vector, row, vector, maxRow) > 0) {
        maxRow = row;
        maxHead = head;
      }
    }
    return new Extremes(nulls, minRow, maxRow);
  }

  private static long head(byte[] bytes, long span) {
    return Long.reverseBytes(Bytes.prefixLe(bytes, Vector.start(span), Vector.length(span)))
        ^ Long.MIN_VALUE;
  }

  private static boolean mayDiffer(long span, long other) {
    return Vector.length(span) > 8 || Vector.length(span) != Vector.length(other);
  }
}
