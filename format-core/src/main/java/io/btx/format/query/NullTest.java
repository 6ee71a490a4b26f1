package io.btx.format.query;

import io.btx.format.table.ColumnStatistics;
import io.btx.format.table.Segment;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.stream.IntStream;

/** IS NULL, or IS NOT NULL. */
final class NullTest extends Predicate {
  final int column;
  final boolean negated;

  NullTest(int column, boolean negated) {
    this.column = column;
    this.negated = negated;
  }

  @Override
  IntStream columns() {
    return IntStream.of(column);
  }

  @Override
  void filter(Columns batch, Selection selection) throws IOException {
    Vector vector = batch.column(column);
    Vector entries = vector.dictionary();
    if (!(entries == null ? vector : entries).hasNulls()) {
      selection.truncate(negated ? selection.count() : 0);
    } else if (entries == null) {
      selection.keep(vector.nulls(), !negated);
    } else {
      selection.keep(vector.codes(), entries.nulls(), !negated);
    }
  }

  @Override
  Verdict judge(Bounds bounds, Segment segment) throws IOException {
    ColumnStatistics statistics = bounds.of(column, segment);
    int nulls = statistics == null ? -1 : statistics.nulls()[segment.index()];
    Verdict verdict =
        nulls == 0
            ? Verdict.NONE
            : nulls > 0 && nulls == segment.rows() ? Verdict.ALL : Verdict.SOME;
    return negated ? verdict.negate() : verdict;
  }

  @Override
  int cost() {
    return 2;
  }
}
