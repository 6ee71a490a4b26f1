package io.btx.spark.convert.csv;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The words that can stand in a column of another type than text, in any letter case. */
enum Word {
  TRUE("true"),
  FALSE("false"),
  YES("yes"),
  NO("no"),
  Y("y"),
  N("n"),
  T("t"),
  F("f"),
  NOT_A_NUMBER("nan"),
  INFINITY("inf", "+inf", "infinity", "+infinity"),
  MINUS_INFINITY("-inf", "-infinity"),
  GAP(
      "na", "n/a", "n.a.", "#n/a", "<na>", "nat", "null", "(null)", "none", "nil", "\\n", "-", "--",
      "\u2013", "\u2014", "?", "."),
  OTHER;

  private static final int LONGEST = 9;
  private static final Map<String, Word> BY_SPELLING = new HashMap<>();

  static {
    for (Word word : values()) {
      word.spellings.forEach(spelling -> BY_SPELLING.put(spelling, word));
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> spellings;

  Word(String... spellings) {
    this.spellings = List.of(spellings);
  }

  /** The cell must not be empty. */
  static Word of(byte[] text, long cell) {
    int length = Cell.length(cell);
    return length > LONGEST || Character.isDigit(text[Cell.start(cell) + length - 1])
        ? OTHER
        : BY_SPELLING.getOrDefault(Cell.string(text, cell).toLowerCase(Locale.ROOT), OTHER);
  }

  boolean isBoolean() {
    return compareTo(F) <= 0;
  }

  boolean isTrue() {
    return this == TRUE || this == YES || this == Y || this == T;
  }

  int bit() {
    return 1 << ordinal();
  }

  /** Whether these words prove a boolean. A lone NO may be Norway, and a lone F a grade. */
  static boolean proveBoolean(int words) {
    return (words & (TRUE.bit() | FALSE.bit())) != 0
        || (paired(words, YES, NO) && paired(words, Y, N) && paired(words, T, F));
  }

  private static boolean paired(int words, Word yes, Word no) {
    return Integer.bitCount(words & (yes.bit() | no.bit())) != 1;
  }
}
