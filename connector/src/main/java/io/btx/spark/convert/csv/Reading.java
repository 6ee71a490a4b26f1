package io.btx.spark.convert.csv;

import io.btx.format.type.Type;
import java.io.Serializable;

/**
 * How one field of a file is read.
 *
 * @param column its place in the table, or -1 if it is left out for having no name and no value
 * @param fixed whether the type is final: given by the user, or proven to be text
 * @param second whether the decimal mark is a comma, or the month comes first
 */
record Reading(String name, int column, Type type, boolean fixed, boolean second)
    implements Serializable {
  /** The ways of {@link Evidence} that give this type. */
  static int waysOf(Type type) {
    return switch (type.kind()) {
      case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL -> Evidence.NUMBER;
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> Evidence.TIME;
      case BOOLEAN -> Evidence.BOOLEAN;
      default -> 0;
    };
  }

  /** The one way that is used. */
  int way() {
    return second ? Integer.highestOneBit(waysOf(type)) : Integer.lowestOneBit(waysOf(type));
  }
}
