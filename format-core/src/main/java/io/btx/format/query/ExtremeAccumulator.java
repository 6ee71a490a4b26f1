package io.btx.format.query;

import static java.util.Objects.requireNonNull;

import io.btx.format.table.ColumnStatistics;
import io.btx.format.table.Segment;
import io.btx.format.type.Type;
import io.btx.format.vector.Extremes;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.io.IOException;

/** The minimum or the maximum. */
final class ExtremeAccumulator extends Accumulator {
  private final int column;
  private final int direction;
  private final Vector best;

  ExtremeAccumulator(int column, boolean max, Type type) {
    this.column = column;
    direction = max ? 1 : -1;
    best = new Vector(type);
  }

  @Override
  void clear() {
    best.reset(0);
  }

  @Override
  void grow(int groups) {
    for (int group = best.grow(groups - best.size()); group < groups; group++) {
      best.setNull(group);
    }
  }

  @Override
  void add(Rows rows) throws IOException {
    Vector values = rows.batch().compact(column);
    if (rows.single()) {
      Extremes extremes = Extremes.of(values);
      if (extremes.minRow() >= 0) {
        offer(0, values, direction > 0 ? extremes.maxRow() : extremes.minRow());
      }
      return;
    }
    int[] groups = rows.groups();
    long[] offered = values.values();
    long[] current = best.values();
    byte[] unset = best.nulls();
    boolean bytes = values.type().isBytes();
    boolean floating = values.type().kind().isFloating();
    for (int i = 0, count = rows.count(); i < count; i++) {
      int group = groups[i];
      long value = floating ? Order.doubleKey(offered[i]) : offered[i];
      long held = floating ? Order.doubleKey(current[group]) : current[group];
      if (bytes || unset[group] != 0 || (direction > 0 ? value > held : value < held)) {
        offer(group, values, i);
      }
    }
  }

  private void offer(int group, Vector values, int row) {
    if (!values.isNull(row)
        && (best.isNull(group) || Order.compare(values, row, best, group) * direction > 0)) {
      best.nulls()[group] = 0;
      best.copy(group, values, row);
    }
  }

  @Override
  boolean isAnsweredBy(Bounds bounds, Segment segment) throws IOException {
    ColumnStatistics statistics = bounds.of(column, segment);
    return statistics != null
        && (statistics.exact()[segment.index()]
            || statistics.nulls()[segment.index()] == segment.rows());
  }

  @Override
  void add(Bounds bounds, Segment segment, int group) throws IOException {
    ColumnStatistics statistics = requireNonNull(bounds.of(column, segment));
    offer(group, direction > 0 ? statistics.max() : statistics.min(), segment.index());
  }

  @Override
  Vector result(long[] groupRows, int groups) {
    return best;
  }

  @Override
  long variableBytes() {
    return best.variableBytes();
  }
}
