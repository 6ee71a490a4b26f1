package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.io.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records and fields of UTF-8 text in place, eight bytes at a time. A CSV library would
 * decode every byte to a char, which the vectors then need as a byte again.
 */
final class Tokenizer {
  /** No whole record is left in the buffer. */
  static final int NONE = -1;

  static final int MAX_RECORD_BYTES = 16 << 20;

  /** What can be wrong with a record's quotes. */
  enum Flaw {
    UNCLOSED_QUOTE,
    TEXT_AFTER_QUOTE
  }

  private static final int FIRST_BYTES = 8 << 10;
  private static final int USUAL_BYTES = 256 << 10;
  private static final long LINE_FEEDS = '\n' * Bytes.LOW_BITS;
  private static final long RETURNS = '\r' * Bytes.LOW_BITS;
  private static final long QUOTES = '"' * Bytes.LOW_BITS;

  private final InputStream in;
  private final String encoding;
  private final byte delimiter;
  private final long delimiters;
  private final boolean padded;
  private final CharsetDecoder checker = UTF_8.newDecoder();
  private final CharBuffer checked = CharBuffer.allocate(2048);

  private byte[] text = Bytes.padded(0);
  private int position;

  /** The end of the last whole line, so a search for a line end needs no other bound. */
  private int limit;

  private int filled;
  private boolean ended;
  private long line = 1;
  private int recordStart;
  private int recordEnd;
  private int innerBreaks;
  private long quotedCell;
  private @Nullable Flaw flaw;
  private int flawedField;

  /**
   * Starts with an empty buffer.
   *
   * @param encoding what the text was decoded from, for messages
   * @param padded whether spaces after a delimiter belong to it
   */
  Tokenizer(InputStream utf8, String encoding, byte delimiter, boolean padded) {
    this.in = utf8;
    this.encoding = encoding;
    this.delimiter = delimiter;
    this.delimiters = delimiter * Bytes.LOW_BITS;
    this.padded = padded;
  }

  /** The buffer that cells point into, until the next {@link #refill}. */
  byte[] text() {
    return text;
  }

  /** The line on which the next record starts. */
  long line() {
    return line;
  }

  /** The last record without its line end, as a cell. */
  long record() {
    return Cell.of(recordStart, recordEnd);
  }

  @Nullable Flaw flaw() {
    return flaw;
  }

  int flawedField() {
    return flawedField;
  }

  /** Whether the last record holds only delimiters, spaces and control characters. */
  boolean isBlank() {
    for (int at = recordStart; at < recordEnd; at++) {
      if (text[at] != delimiter && (text[at] & 0xFF) > ' ') {
        return false;
      }
    }
    return true;
  }

  /** Passes one line whatever its quotes, or returns false at the end of the text. */
  boolean skipLine() throws IOException {
    while (position >= limit) {
      if (!refill()) {
        return false;
      }
    }
    recordStart = position;
    innerBreaks = 0;
    endRecord(find(position, LINE_FEEDS));
    return true;
  }

  /** Stores up to {@code room} cells of the next record, and returns how many it has, or NONE. */
  int next(long[] cells, int at, int room) {
    byte[] bytes = text;
    int p = position;
    if (p >= limit) {
      return NONE;
    }
    recordStart = p;
    innerBreaks = 0;
    flaw = null;
    for (int field = 0; ; field++, p++) {
      while (padded && bytes[p] == ' ') {
        p++;
      }
      long cell;
      if (bytes[p] == '"') {
        p = passQuoted(p + 1, field);
        if (p == NONE) {
          return NONE;
        }
        cell = quotedCell;
      } else {
        int start = p;
        p = find(p, delimiters);
        cell = Cell.of(start, p);
      }
      if (field < room) {
        cells[at + field] = cell;
      }
      if (bytes[p] != delimiter) {
        endRecord(p);
        return field + 1;
      }
    }
  }

  private void endRecord(int lineEnd) {
    recordEnd = lineEnd;
    position = lineEnd + (isPair(lineEnd) ? 2 : 1);
    line += innerBreaks + 1;
  }

  private boolean isPair(int at) {
    return text[at] == '\r' && text[at + 1] == '\n' && at + 1 < limit;
  }

  /** The first line end, or byte of which {@code wanted} holds eight. */
  private int find(int from, long wanted) {
    for (int p = from; ; p += Long.BYTES) {
      long word = Bytes.getLongLe(text, p);
      long hits =
          Bytes.zeroBytes(word ^ wanted)
              | Bytes.zeroBytes(word ^ LINE_FEEDS)
              | Bytes.zeroBytes(word ^ RETURNS);
      if (hits != 0) {
        return p + (Long.numberOfTrailingZeros(hits) >> 3);
      }
    }
  }

  /** Returns where the delimiter or line end after the field is, or NONE. */
  private int passQuoted(int start, int field) {
    long marks = Cell.QUOTED;
    int breaks = 0;
    int p = start;
    while (true) {
      if (p >= limit) {
        return ended ? flawed(Flaw.UNCLOSED_QUOTE, field, find(start, LINE_FEEDS)) : NONE;
      }
      p = find(p, QUOTES);
      if (text[p] != '"') {
        breaks++;
        p += isPair(p) ? 2 : 1;
      } else if (text[p + 1] == '"') {
        marks |= Cell.ESCAPED;
        p += 2;
      } else {
        break;
      }
    }
    quotedCell = Cell.of(start, p++) | marks;
    while (text[p] == ' ' && delimiter != ' ') {
      p++;
    }
    if (text[p] != delimiter && text[p] != '\n' && text[p] != '\r') {
      // A stray opening quote must not swallow the sound rows up to the next quote.
      return breaks > 0
          ? flawed(Flaw.TEXT_AFTER_QUOTE, field, find(start, LINE_FEEDS))
          : flawed(Flaw.TEXT_AFTER_QUOTE, field, find(p, delimiters));
    }
    innerBreaks += breaks;
    return p;
  }

  private int flawed(Flaw found, int field, int fieldEnd) {
    if (flaw == null || found == Flaw.UNCLOSED_QUOTE) {
      flaw = found;
      flawedField = field;
    }
    quotedCell = Cell.of(fieldEnd, fieldEnd);
    return fieldEnd;
  }

  /** Drops the records that were returned and reads on. False means that no record is left. */
  boolean refill() throws IOException {
    if (ended) {
      return false;
    }
    int kept = filled - position;
    if (kept >= MAX_RECORD_BYTES) {
      throw new Fault.Raised(
          line,
          "the row is longer than the limit of " + (MAX_RECORD_BYTES >> 20) + " MiB",
          "Look for a quote that is never closed, or shorten the row");
    }
    int capacity = text.length - Bytes.PADDING;
    byte[] target = text;
    if (capacity < USUAL_BYTES || kept > capacity / 2) {
      capacity = Math.min(MAX_RECORD_BYTES, Math.max(FIRST_BYTES, 4 * capacity));
      target = Bytes.padded(capacity);
    }
    System.arraycopy(text, position, target, 0, kept);
    text = target;
    int checkedUpTo = limit - position;
    position = 0;
    try {
      filled = kept + in.readNBytes(text, kept, capacity - kept);
    } catch (CharacterCodingException e) {
      throw Encodings.undecodable(line, encoding);
    }
    ended = filled < capacity;
    if (ended && filled > 0 && text[filled - 1] != '\n' && text[filled - 1] != '\r') {
      text[filled++] = '\n';
    }
    // A final CR may be half of a CRLF.
    limit = !ended && text[filled - 1] == '\r' ? filled - 1 : filled;
    while (limit > checkedUpTo && text[limit - 1] != '\n' && text[limit - 1] != '\r') {
      limit--;
    }
    check(checkedUpTo);
    return true;
  }

  private void check(int from) throws Fault.Raised {
    ByteBuffer bytes = ByteBuffer.wrap(text, from, limit - from);
    CoderResult result;
    do {
      result = checker.reset().decode(bytes, checked.clear(), true);
    } while (result.isOverflow());
    if (result.isError()) {
      long badLine = line;
      for (int at = 0; at < bytes.position(); at++) {
        badLine += text[at] == '\n' || (text[at] == '\r' && !isPair(at)) ? 1 : 0;
      }
      throw Encodings.undecodable(badLine, encoding);
    }
  }
}
