package io.btx.format.query;

import io.btx.format.table.ColumnStatistics;
import io.btx.format.table.Segment;
import io.btx.format.vector.Order;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.stream.IntStream;

/**
 * A test of one column's value, which a null never passes. A dictionary is tested once per entry.
 */
abstract class ValueTest extends Predicate {
  final int column;
  final boolean negated;

  ValueTest(int column, boolean negated) {
    this.column = column;
    this.negated = negated;
  }

  /**
   * Puts the rows that pass, negation included, into {@code kept}, and counts them. No row is null.
   */
  abstract int select(Vector flat, int[] rows, int count, int[] kept);

  /** The verdict, before negation, on the values that are not null. */
  abstract Verdict judgeValues(ColumnStatistics statistics, int segment) throws IOException;

  @Override
  final IntStream columns() {
    return IntStream.of(column);
  }

  @Override
  final void filter(Columns batch, Selection selection) throws IOException {
    Vector vector = batch.column(column);
    Vector entries = vector.dictionary();
    if (entries == null) {
      filterFlat(vector, selection);
      return;
    }
    Selection passing = Selection.all(Math.min(entries.size(), Vector.DICTIONARY_SLOTS));
    int candidates = passing.count();
    filterFlat(entries, passing);
    if (passing.count() == 0) {
      selection.truncate(0);
    } else if (passing.count() < candidates) {
      byte[] passed = new byte[Vector.DICTIONARY_SLOTS];
      for (int i = 0; i < passing.count(); i++) {
        passed[passing.rows()[i]] = 1;
      }
      selection.keep(vector.codes(), passed, true);
    }
  }

  private void filterFlat(Vector vector, Selection selection) {
    if (vector.hasNulls()) {
      selection.keep(vector.nulls(), false);
    }
    selection.narrow(select(vector, selection.rows(), selection.count(), selection.narrowing()));
  }

  @Override
  final Verdict judge(Bounds bounds, Segment segment) throws IOException {
    ColumnStatistics statistics = bounds.of(column, segment);
    if (statistics == null) {
      return Verdict.SOME;
    }
    int nulls = statistics.nulls()[segment.index()];
    if (nulls > 0 && nulls == segment.rows()) {
      return Verdict.NONE;
    }
    Verdict verdict = judgeValues(statistics, segment.index());
    verdict = negated ? verdict.negate() : verdict;
    return verdict == Verdict.ALL && nulls != 0 ? Verdict.SOME : verdict;
  }

  /** A long that sorts as the row of a vector that is not of byte strings. */
  static long key(Vector vector, int row) {
    return vector.type().kind().isFloating()
        ? Order.doubleKey(vector.values()[row])
        : vector.values()[row];
  }

  static long keyOr(Vector bound, int row, long unknown) {
    return bound.isNull(row) ? unknown : key(bound, row);
  }
}
