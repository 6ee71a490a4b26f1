package io.btx.format.query;

import io.btx.format.table.ColumnStatistics;
import io.btx.format.table.Segment;
import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;

/** Counts rows, or a column's values. It keeps only the nulls, so a column without any is free. */
final class CountAccumulator extends Accumulator {
  private final int column;
  private final Vector result = new Vector(Type.of(Kind.LONG));
  private long[] nulls = new long[0];

  /** The column -1 counts rows. */
  CountAccumulator(int column) {
    this.column = column;
  }

  @Override
  void clear() {
    Arrays.fill(nulls, 0);
  }

  @Override
  void grow(int groups) {
    nulls = grown(nulls, groups);
  }

  @Override
  void add(Rows rows) throws IOException {
    if (column >= 0) {
      Vector values = rows.batch().column(column);
      if (Objects.requireNonNullElse(values.dictionary(), values).hasNulls()) {
        countNulls(rows.batch().compact(column), rows, nulls);
      }
    }
  }

  static void countNulls(Vector values, Rows rows, long[] counts) {
    byte[] flags = values.nulls();
    int[] groups = rows.groups();
    for (int i = 0, count = values.hasNulls() ? rows.count() : 0; i < count; i++) {
      counts[groups[i]] += flags[i];
    }
  }

  @Override
  boolean isAnsweredBy(Bounds bounds, Segment segment) throws IOException {
    return nullsIn(bounds, segment) >= 0;
  }

  private int nullsIn(Bounds bounds, Segment segment) throws IOException {
    ColumnStatistics statistics = column < 0 ? null : bounds.of(column, segment);
    return column < 0 ? 0 : statistics == null ? -1 : statistics.nulls()[segment.index()];
  }

  @Override
  void add(Bounds bounds, Segment segment, int group) throws IOException {
    nulls[group] += nullsIn(bounds, segment);
  }

  @Override
  Vector result(long[] groupRows, int groups) {
    result.reset(groups);
    for (int group = 0; group < groups; group++) {
      result.setLong(group, groupRows[group] - nulls[group]);
    }
    return result;
  }
}
