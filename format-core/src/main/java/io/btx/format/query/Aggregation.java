package io.btx.format.query;

import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import java.io.Serializable;
import java.util.List;

/**
 * Partial aggregates by group. The result has the key columns and then a column per function. A
 * group may come in several rows, which the caller combines: counts and sums by adding.
 */
public record Aggregation(List<Integer> keys, List<Function> functions) implements Serializable {
  /**
   * An aggregate function. Nulls are passed over, and a group without values gives null or a count
   * of 0.
   */
  public sealed interface Function extends Serializable {}

  public record CountRows() implements Function {}

  public record Count(int column) implements Function {}

  /** The minimum or maximum of a scalar column. */
  public record Extreme(int column, boolean max) implements Function {}

  /**
   * Gives a long, a double, or a decimal of the operand's own type, which no partial sum outgrows.
   */
  public record Sum(Operand operand) implements Function {
    public Type type() {
      Kind kind = operand.type().kind();
      return kind == Kind.DECIMAL
          ? operand.type()
          : Type.of(kind.isFloating() ? Kind.DOUBLE : Kind.LONG);
    }
  }
}
