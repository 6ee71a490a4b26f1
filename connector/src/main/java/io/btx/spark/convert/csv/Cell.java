package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.vector.ValueText;

/** A field's place in a buffer, packed into a long. Its quotes lie outside that place. */
final class Cell {
  static final long QUOTED = 1L << 31;

  /** The field holds doubled quotes. */
  static final long ESCAPED = 1L << 30;

  private static final int SHOWN_CHARS = 60;

  private Cell() {}

  static long of(int start, int end) {
    return (long) start << 32 | (end - start);
  }

  static int start(long cell) {
    return (int) (cell >>> 32);
  }

  static int length(long cell) {
    return (int) (cell & (ESCAPED - 1));
  }

  /** Whether the field has no characters, not even quotes. */
  static boolean isAbsent(long cell) {
    return (int) cell == 0;
  }

  /** The field without spaces and tabs around it. */
  static long trimmed(byte[] text, long cell) {
    int start = start(cell);
    int end = start + length(cell);
    while (start < end && (text[start] == ' ' || text[start] == '\t')) {
      start++;
    }
    while (start < end && (text[end - 1] == ' ' || text[end - 1] == '\t')) {
      end--;
    }
    return of(start, end) | (cell & ESCAPED);
  }

  static String string(byte[] text, long cell) {
    String raw = new String(text, start(cell), length(cell), UTF_8);
    return (cell & ESCAPED) == 0 ? raw : raw.replace("\"\"", "\"");
  }

  /** The field for a message: short, quoted and safe to print. */
  static String shown(byte[] text, long cell) {
    return shown(string(text, cell));
  }

  static String shown(String value) {
    return ValueText.quoted(
        value.length() > SHOWN_CHARS ? value.substring(0, SHOWN_CHARS) + "..." : value);
  }
}
