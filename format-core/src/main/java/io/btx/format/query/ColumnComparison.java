package io.btx.format.query;

import io.btx.format.table.Segment;
import io.btx.format.vector.Order;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.stream.IntStream;

/** A comparison of two columns of one scalar type. */
final class ColumnComparison extends Predicate {
  private final int left;
  private final Comparison comparison;
  private final int right;

  ColumnComparison(int left, Comparison comparison, int right) {
    this.left = left;
    this.comparison = comparison;
    this.right = right;
  }

  @Override
  IntStream columns() {
    return IntStream.of(left, right);
  }

  @Override
  void filter(Columns batch, Selection selection) throws IOException {
    Vector a = flat(batch.column(left), selection);
    Vector b = flat(batch.column(right), selection);
    // Bit 0 says whether "less" passes, bit 1 "equal", and bit 2 "greater".
    int passing =
        (comparison.holds(-1) ? 1 : 0)
            | (comparison.holds(0) ? 2 : 0)
            | (comparison.holds(1) ? 4 : 0);
    boolean plain = !a.type().isBytes() && !a.type().kind().isFloating();
    int[] rows = selection.rows();
    int[] kept = selection.narrowing();
    int size = 0;
    for (int i = 0; i < selection.count(); i++) {
      int row = rows[i];
      if (!a.isNull(row) && !b.isNull(row)) {
        int order =
            plain
                ? sign(a.values()[row], b.values()[row])
                : Integer.signum(Order.compare(a, row, b, row));
        kept[size] = row;
        size += passing >> (order + 1) & 1;
      }
    }
    selection.narrow(size);
  }

  /** The sign of x - y without a branch, also where the subtraction overflows. */
  private static int sign(long x, long y) {
    long difference = x - y;
    long less = difference ^ ((x ^ y) & (difference ^ x));
    return (int) (less >> 63 | (difference | -difference) >>> 63);
  }

  private static Vector flat(Vector vector, Selection selection) {
    return vector.dictionary() == null
        ? vector
        : vector.compact(Selection.all(selection.total()), new Vector(vector.type()));
  }

  @Override
  Verdict judge(Bounds bounds, Segment segment) {
    return Verdict.SOME;
  }

  @Override
  int cost() {
    return 4;
  }
}
