package io.btx.spark.convert.csv;

import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, and why.
 *
 * @param doubtful whether the user should look: the column is text, but may not be meant as that
 */
public record TypeChoice(String name, Type type, String why, boolean doubtful) {
  private static final Type TEXT = Type.of(Kind.STRING);

  /** More decimal places than this come from printing a double, not from an amount. */
  private static final int AMOUNT_SCALE = 12;

  private static final int PRINTED_DOUBLE_DIGITS = 17;

  static TypeChoice text(String name, String why, boolean doubtful) {
    return new TypeChoice(name, TEXT, why, doubtful);
  }

  /** Types leave room, so that a later row or tomorrow's file seldom outgrows them. */
  static TypeChoice ofNumbers(
      String name, Evidence all, int integerDigits, int scale, String example) {
    int digits = integerDigits + scale;
    boolean measured = scale > 0 || all.has(Evidence.EXPONENT | Evidence.INFINITE);
    boolean printed =
        all.significantDigits <= PRINTED_DOUBLE_DIGITS
            && (scale > AMOUNT_SCALE
                || (all.has(Evidence.EXPONENT) && digits > Type.MAX_LONG_PRECISION));
    boolean noDecimal = all.has(Evidence.INFINITE) || digits > Type.MAX_PRECISION;
    if (all.has(Evidence.CODE_LIKE) && !measured) {
      return text(name, example + " may be a code or a number; --schema settles it", true);
    } else if (measured && (printed || noDecimal) && !all.has(Evidence.NO_DOUBLE)) {
      return new TypeChoice(
          name, Type.of(Kind.DOUBLE), "numbers whose every digit a double keeps", false);
    } else if (noDecimal) {
      return text(
          name,
          "no numeric type holds all its numbers exactly; --schema can round them to double",
          true);
    } else if (scale == 0 && !all.has(Evidence.BEYOND_LONG)) {
      return new TypeChoice(name, Type.of(Kind.LONG), "whole numbers", false);
    }
    return new TypeChoice(
        name,
        Type.decimal(
            digits <= Type.MAX_LONG_PRECISION ? Type.MAX_LONG_PRECISION : Type.MAX_PRECISION,
            scale),
        scale == 0
            ? "whole numbers beyond 64 bits"
            : "numbers with up to " + scale + " decimal place" + (scale == 1 ? "" : "s"),
        false);
  }

  static TypeChoice ofTimes(String name, Evidence all, @Nullable ZoneId zone) {
    if (!all.has(Evidence.TIME_OF_DAY | Evidence.OFFSET)) {
      return new TypeChoice(name, Type.of(Kind.DATE), "dates", false);
    } else if (!all.has(Evidence.NO_OFFSET)) {
      return new TypeChoice(name, Type.of(Kind.TIMESTAMP), "times with an offset", false);
    } else if (zone != null) {
      return new TypeChoice(name, Type.of(Kind.TIMESTAMP), "times in " + zone, false);
    }
    return all.has(Evidence.OFFSET)
        ? text(name, "some times have an offset and some have none; --time-zone settles it", true)
        : new TypeChoice(name, Type.of(Kind.TIMESTAMP_NTZ), "times without an offset", false);
  }
}
