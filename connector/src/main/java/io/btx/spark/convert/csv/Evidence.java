package io.btx.spark.convert.csv;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What the cells of one column have shown. It only grows, so that reading again must settle. */
final class Evidence implements Serializable {
  // The ways to read a cell.
  static final int POINT = 1;
  static final int COMMA = 1 << 1;
  static final int DAY_FIRST = 1 << 2;
  static final int MONTH_FIRST = 1 << 3;
  static final int BOOLEAN = 1 << 4;
  static final int NUMBER = POINT | COMMA;
  static final int TIME = DAY_FIRST | MONTH_FIRST;
  static final int ANY = NUMBER | TIME | BOOLEAN;

  // The traits of cells.
  static final int VALUE = 1;
  static final int GAP = 1 << 1;
  static final int POINT_SEEN = 1 << 2;
  static final int COMMA_SEEN = 1 << 3;
  static final int EXPONENT = 1 << 4;
  static final int BEYOND_LONG = 1 << 5;
  static final int INFINITE = 1 << 6;
  static final int NO_DOUBLE = 1 << 7;

  /** Such as 12E3 or 555 123 456: a number only among fractions. */
  static final int CODE_LIKE = 1 << 8;

  static final int TIME_OF_DAY = 1 << 9;
  static final int OFFSET = 1 << 10;
  static final int NO_OFFSET = 1 << 11;
  static final int ORDER_MATTERS = 1 << 12;

  /** The ways that some cell does not allow. */
  int ruledOut;

  int traits;

  /** Bits of {@link Word}. */
  int words;

  /** The most digits before and after the mark, if that is a point and if it is a comma. */
  final int[] integerDigits = new int[2];

  final int[] scale = new int[2];
  int significantDigits;

  /** How many of the cells that were looked at closely are numbers or dates, and how many not. */
  long typed;

  long untyped;

  /** The first cell that is only text, or else the first that can be read in two ways. */
  @Nullable String example;

  long exampleLine;
  boolean exampleIsText;

  boolean has(int trait) {
    return (traits & trait) != 0;
  }

  boolean allows(int ways) {
    return (~ruledOut & ways) != 0;
  }

  /** Whether the two ways of a family read some cell differently. */
  boolean dependsOnWay(int family) {
    return has(family == TIME ? ORDER_MATTERS : family == NUMBER ? POINT_SEEN | COMMA_SEEN : 0);
  }

  void addDigits(int mark, int before, int after) {
    integerDigits[mark] = Math.max(integerDigits[mark], before);
    scale[mark] = Math.max(scale[mark], after);
  }

  boolean wantsExample(boolean text) {
    return example == null || (text && !exampleIsText);
  }

  void setExample(String cell, long line, boolean text) {
    example = cell;
    exampleLine = line;
    exampleIsText = text;
  }

  /** Adds the evidence of a piece that has this many lines before it. */
  void add(Evidence piece, long linesBefore) {
    ruledOut |= piece.ruledOut;
    traits |= piece.traits;
    words |= piece.words;
    addDigits(0, piece.integerDigits[0], piece.scale[0]);
    addDigits(1, piece.integerDigits[1], piece.scale[1]);
    significantDigits = Math.max(significantDigits, piece.significantDigits);
    typed += piece.typed;
    untyped += piece.untyped;
    if (piece.example != null && wantsExample(piece.exampleIsText)) {
      setExample(piece.example, linesBefore + piece.exampleLine, piece.exampleIsText);
    }
  }
}
