package io.btx.format.query;

import io.btx.format.io.Bytes;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.type.SerialBytes;
import io.btx.format.vector.Vector;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A comparison of one layer of a serial-byte key with a number. */
final class LayerTest extends ValueTest {
  private final int offset;
  private final int width;
  private final Comparison comparison;
  private final long value;

  LayerTest(int column, int offset, int width, Comparison comparison, long value) {
    super(column, false);
    this.offset = offset;
    this.width = width;
    this.comparison = comparison;
    this.value = value;
  }

  private int order(Vector keys, int row) {
    long span = keys.values()[row];
    return Long.compare(
        SerialBytes.layer(keys.bytes(), Vector.start(span), Vector.length(span), offset, width),
        value);
  }

  @Override
  int select(Vector flat, int[] rows, int count, int[] kept) {
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      kept[size] = row;
      size += comparison.holds(order(flat, row)) ? 1 : 0;
    }
    return size;
  }

  /** Where the bounds agree in all earlier layers, they also bound this one. */
  @Override
  Verdict judgeValues(ColumnStatistics statistics, int segment) {
    long min = statistics.min().values()[segment];
    long max = statistics.max().values()[segment];
    if (Math.min(Vector.length(min), Vector.length(max)) < offset + width
        || !Bytes.equal(
            statistics.min().bytes(),
            Vector.start(min),
            statistics.max().bytes(),
            Vector.start(max),
            offset)) {
      return Verdict.SOME;
    }
    int[] orders =
        IntStream.rangeClosed(order(statistics.min(), segment), order(statistics.max(), segment))
            .toArray();
    long holding = Arrays.stream(orders).filter(comparison::holds).count();
    return holding == 0 ? Verdict.NONE : holding == orders.length ? Verdict.ALL : Verdict.SOME;
  }

  @Override
  int cost() {
    return 3;
  }
}
