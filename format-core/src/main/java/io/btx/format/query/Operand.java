package io.btx.format.query;

import io.btx.format.type.Type;
import java.io.Serializable;

/** What is summed: a column, or exact arithmetic over integer and decimal columns. */
public sealed interface Operand extends Serializable {
  Type type();

  record Column(int column, Type type) implements Operand {}

  /** An integer, or a decimal by its unscaled value. */
  record Constant(long unscaled, Type type) implements Operand {}

  enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY
  }

  /**
   * One step. The result is never rounded: a sum's scale is at least that of its operands, and a
   * product's is theirs added. A result outside the type is an {@link ArithmeticException}.
   */
  record Arithmetic(Operator operator, Operand left, Operand right, Type type) implements Operand {
    /** The same number in a type with at least its scale. */
    public static Arithmetic widen(Operand operand, Type type) {
      return new Arithmetic(Operator.ADD, operand, new Constant(0, type), type);
    }
  }
}
