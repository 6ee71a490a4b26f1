package io.btx.format.query;

import io.btx.format.table.Segment;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A condition that keeps the rows for which it is true in SQL's terms; a null is neither true nor
 * false. Literals are given as the rows, none of them null, of a flat vector of the column's type.
 */
public abstract class Predicate implements Serializable {
  Predicate() {}

  /** Keeps every row, or none. */
  public static Predicate constant(boolean value) {
    return value ? and(List.of()) : or(List.of());
  }

  public static Predicate and(List<Predicate> parts) {
    return Conjunction.of(parts);
  }

  public static Predicate or(List<Predicate> parts) {
    return parts.size() == 1 ? parts.get(0) : new Disjunction(parts);
  }

  public static Predicate isNull(int column, boolean negated) {
    return new NullTest(column, negated);
  }

  public static Predicate compare(int column, Comparison comparison, Vector literal) {
    if (!literal.type().isBytes()) {
      return NumberRange.of(column, comparison, literal);
    }
    boolean equality = comparison == Comparison.EQUAL || comparison == Comparison.NOT_EQUAL;
    return equality
        ? in(column, literal, comparison == Comparison.NOT_EQUAL)
        : new BytesComparison(column, comparison, literal);
  }

  /** Compares two columns of one scalar type. */
  public static Predicate compare(int left, Comparison comparison, int right) {
    return new ColumnComparison(left, comparison, right);
  }

  public static Predicate in(int column, Vector literals, boolean negated) {
    return literals.type().isBytes()
        ? new BytesSet(column, literals, negated)
        : new NumberSet(column, literals, negated);
  }

  /**
   * Matches strings or binaries that start with the first part, end with the last, and have the
   * others in between, in order and without overlap: a LIKE pattern cut at its percent signs.
   */
  public static Predicate like(int column, List<byte[]> parts, boolean negated) {
    return new Pattern(column, parts, negated);
  }

  /**
   * The rows of a flat vector that satisfy a predicate on one column, if the vector is that column.
   */
  public int[] rowsOf(Vector values) throws IOException {
    Selection selection = Selection.all(values.size());
    filter(column -> values, selection);
    return Arrays.copyOf(selection.rows(), selection.count());
  }

  /** Compares fewer than eight bytes of a key, from {@code offset} on, with a number. */
  public static Predicate compareLayer(
      int column, int offset, int width, Comparison comparison, long value) {
    return new LayerTest(column, offset, width, comparison, value);
  }

  abstract IntStream columns();

  /** Narrows the selection to the rows that satisfy this. */
  abstract void filter(Columns batch, Selection selection) throws IOException;

  abstract Verdict judge(Bounds bounds, Segment segment) throws IOException;

  /** The rough cost of testing a row, with 1 for comparing numbers. */
  abstract int cost();
}
