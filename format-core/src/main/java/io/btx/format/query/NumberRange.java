package io.btx.format.query;

import io.btx.format.io.Bytes;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.io.IOException;

/** A number, date or time between two bounds, both included. */
final class NumberRange extends ValueTest {
  private final long low;
  private final long high;

  private NumberRange(int column, long low, long high, boolean negated) {
    super(column, negated);
    this.low = low;
    this.high = high;
  }

  static NumberRange of(int column, Comparison comparison, Vector literal) {
    long key = key(literal, 0);
    return switch (comparison) {
      case EQUAL -> new NumberRange(column, key, key, false);
      case NOT_EQUAL -> new NumberRange(column, key, key, true);
      case LESS ->
          key == Long.MIN_VALUE
              ? empty(column)
              : new NumberRange(column, Long.MIN_VALUE, key - 1, false);
      case LESS_OR_EQUAL -> new NumberRange(column, Long.MIN_VALUE, key, false);
      case GREATER ->
          key == Long.MAX_VALUE
              ? empty(column)
              : new NumberRange(column, key + 1, Long.MAX_VALUE, false);
      case GREATER_OR_EQUAL -> new NumberRange(column, key, Long.MAX_VALUE, false);
    };
  }

  private static NumberRange empty(int column) {
    return new NumberRange(column, 1, 0, false);
  }

  NumberRange intersect(NumberRange other) {
    return new NumberRange(column, Math.max(low, other.low), Math.min(high, other.high), false);
  }

  @Override
  int select(Vector flat, int[] rows, int count, int[] kept) {
    if (low > high) {
      return 0;
    }
    long[] values = flat.values();
    boolean floating = flat.type().kind().isFloating();
    long from = low;
    long width = high - low;
    int flip = negated ? 0 : 1;
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      long offset = (floating ? Order.doubleKey(values[row]) : values[row]) - from;
      kept[size] = row;
      // The borrow of width - offset, unsigned: as arithmetic, since a branch here is
      // unpredictable.
      size += (int) (((~width & offset) | (~(width ^ offset) & (width - offset))) >>> 63) ^ flip;
    }
    return size;
  }

  @Override
  Verdict judgeValues(ColumnStatistics statistics, int segment) throws IOException {
    long min = keyOr(statistics.min(), segment, Long.MIN_VALUE);
    long max = keyOr(statistics.max(), segment, Long.MAX_VALUE);
    if (low > high || max < low || min > high) {
      return Verdict.NONE;
    } else if (low <= min && max <= high) {
      return Verdict.ALL;
    }
    return low == high
            && !negated
            && !statistics.membership().mayHoldAny(segment, new long[] {Bytes.hash(low)})
        ? Verdict.NONE
        : Verdict.SOME;
  }

  @Override
  int cost() {
    return 1;
  }
}
