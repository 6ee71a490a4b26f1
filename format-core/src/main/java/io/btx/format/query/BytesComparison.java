package io.btx.format.query;

import io.btx.format.table.ColumnStatistics;
import io.btx.format.vector.Vector;

/** A string, binary or wide decimal below or above a literal. */
final class BytesComparison extends ValueTest {
  private final Comparison comparison;
  private final BytesLiterals literal;

  BytesComparison(int column, Comparison comparison, Vector literal) {
    super(column, false);
    this.comparison = comparison;
    this.literal = BytesLiterals.of(literal);
  }

  @Override
  int select(Vector flat, int[] rows, int count, int[] kept) {
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      kept[size] = row;
      size += comparison.holds(literal.compare(flat, row, 0)) ? 1 : 0;
    }
    return size;
  }

  @Override
  Verdict judgeValues(ColumnStatistics statistics, int segment) {
    boolean minHolds =
        comparison.holds(
            statistics.min().isNull(segment) ? -1 : literal.compare(statistics.min(), segment, 0));
    boolean maxHolds =
        comparison.holds(
            statistics.max().isNull(segment) ? 1 : literal.compare(statistics.max(), segment, 0));
    return minHolds != maxHolds ? Verdict.SOME : minHolds ? Verdict.ALL : Verdict.NONE;
  }

  @Override
  int cost() {
    return 4;
  }
}
