package io.btx.spark.convert.csv;

import java.io.IOException;
import java.io.InputStream;

/**
 * Guesses where the first record after an offset starts. A wrong guess costs only time: the piece
 * before it then ends inside quotes, and the two are read again as one.
 */
final class RecordStart {
  private static final int WINDOW = 64 << 10;

  private RecordStart() {}

  /** An offset just past a line end, or an end of the file. */
  static long after(long offset, CsvFile file, byte delimiter, Storage storage) throws IOException {
    if (offset == 0 || offset >= file.length()) {
      return offset;
    }
    try (InputStream in = storage.open(file, offset)) {
      for (long start = offset; ; start += WINDOW) {
        byte[] window = in.readNBytes(WINDOW);
        int found = lineStart(window, startsQuoted(window, delimiter), true);
        found = found < 0 ? lineStart(window, false, false) : found;
        if (found >= 0) {
          return Math.min(file.length(), start + found);
        } else if (window.length < WINDOW) {
          return file.length();
        }
      }
    }
  }

  private static int lineStart(byte[] window, boolean startsQuoted, boolean heedQuotes) {
    boolean quoted = startsQuoted;
    for (int at = 0; at < window.length - 1; at++) {
      quoted ^= heedQuotes && window[at] == '"';
      if (!quoted && (window[at] == '\n' || (window[at] == '\r' && window[at + 1] != '\n'))) {
        return at + 1;
      }
    }
    return -1;
  }

  /** The first quote with a field's edge on one side only shows whether it opens or closes. */
  private static boolean startsQuoted(byte[] window, byte delimiter) {
    boolean odd = window.length > 0 && window[0] == '"';
    for (int at = 1; at < window.length - 1; at++) {
      if (window[at] == '"') {
        byte before = window[at - 1];
        byte after = window[at + 1];
        boolean closes = isEdge(after, delimiter);
        if (before != '"' && after != '"' && before != ' ' && isEdge(before, delimiter) != closes) {
          return closes != odd;
        }
        odd = !odd;
      }
    }
    return false;
  }

  private static boolean isEdge(byte next, byte delimiter) {
    return next == delimiter || next == '\n' || next == '\r';
  }
}
