package io.btx.spark.convert.csv;

import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.vector.Vector;
import java.time.LocalDate;
import java.util.stream.IntStream;

/**
 * Tight loops for the commonest spellings. Each reads a field from a row of the block on, and
 * returns the first row that it leaves to {@link ColumnReader}. The block's first row is the
 * vector's row {@code base}.
 */
final class PlainCells {
  private static final int FIRST_YEAR = 1900;
  private static final int YEARS = 300;
  private static final int[] MONTH_STARTS =
      IntStream.rangeClosed(0, 12 * YEARS)
          .map(month -> (int) LocalDate.of(FIRST_YEAR + month / 12, 1 + month % 12, 1).toEpochDay())
          .toArray();

  private static final long DASH_BYTES = 0xFF0000FF00000000L;
  private static final long DASHES = '-' * Bytes.LOW_BITS & DASH_BYTES;

  private PlainCells() {}

  static int strings(Block block, int field, int from, Vector out, int base) {
    byte[] text = block.text;
    long[] cells = block.cells;
    long[] values = out.values();
    int width = block.width;
    int rows = block.rows;
    long total = 0;
    for (int row = from; row < rows; row++) {
      total += Cell.length(cells[row * width + field]);
    }
    ByteSink sink = out.byteSink();
    byte[] target = sink.reserve(total);
    int size = sink.size();
    for (int row = from; row < rows; row++) {
      long cell = cells[row * width + field];
      if (Cell.isAbsent(cell)) {
        out.setNull(base + row);
      } else {
        int length = copy(text, cell, target, size);
        values[base + row] = Vector.span(size, length);
        size += length;
      }
    }
    sink.setSize(size);
    return rows;
  }

  /** Copies a cell to a padded buffer with its quotes undoubled, and returns the new length. */
  static int copy(byte[] text, long cell, byte[] target, int at) {
    if ((cell & Cell.ESCAPED) != 0) {
      return unescape(text, cell, target, at);
    }
    Bytes.copyWide(text, Cell.start(cell), target, at, Cell.length(cell));
    return Cell.length(cell);
  }

  private static int unescape(byte[] text, long cell, byte[] target, int at) {
    int to = at;
    int from = Cell.start(cell);
    for (int end = from + Cell.length(cell); from < end; ) {
      long word = Bytes.getLongLe(text, from);
      int plain = Long.numberOfTrailingZeros(Bytes.zeroBytes(word ^ ('"' * Bytes.LOW_BITS))) >> 3;
      int taken = Math.min(end - from, Math.min(Long.BYTES, plain + 1));
      Bytes.setLongLe(target, to, word);
      to += taken;
      from += taken + (plain < Long.BYTES ? 1 : 0);
    }
    return to - at;
  }

  /**
   * Digits with a minus sign and a decimal mark at most.
   *
   * @param mark the decimal mark, or 0 to leave all fractions
   * @param most the most digits that the type has before the mark
   */
  static int numbers(
      Block block,
      int field,
      int from,
      Vector out,
      int base,
      int mark,
      int most,
      Evidence evidence) {
    byte[] text = block.text;
    long[] cells = block.cells;
    long[] values = out.values();
    long marks = mark * Bytes.LOW_BITS;
    int scale = out.type().scale();
    int mostBefore = 0;
    int mostAfter = 0;
    int row = from;
    for (; row < block.rows; row++) {
      long cell = cells[row * block.width + field];
      if (Cell.isAbsent(cell)) {
        out.setNull(base + row);
        continue;
      }
      int minus = text[Cell.start(cell)] == '-' ? 1 : 0;
      int start = Cell.start(cell) + minus;
      int length = Cell.length(cell) - minus;
      if (length > NumberText.DOUBLE_DIGITS) {
        break;
      }
      int before = mark == 0 ? length : Math.min(length, indexOf(text, start, marks));
      int after = Math.max(0, length - before - 1);
      if (before < 1
          || before > most
          || after > scale
          || before == length - 1
          || (text[start] == '0' && before > 1)) {
        break;
      }
      long whole = digits(text, start, before);
      long fraction = after == 0 ? 0 : digits(text, start + before + 1, after);
      if ((whole | fraction) < 0) {
        break;
      }
      long value = whole * NumberText.POWERS[scale] + fraction * NumberText.POWERS[scale - after];
      values[base + row] = (value ^ -minus) + minus;
      mostBefore = Math.max(mostBefore, before);
      mostAfter = Math.max(mostAfter, after);
    }
    evidence.addDigits(0, mostBefore, mostAfter);
    evidence.addDigits(1, mostBefore, mostAfter);
    return row;
  }

  /** Where the byte is among the next 16, or 16. */
  private static int indexOf(byte[] text, int start, long wanted) {
    int first =
        Long.numberOfTrailingZeros(Bytes.zeroBytes(Bytes.getLongLe(text, start) ^ wanted)) >> 3;
    return first < Long.BYTES
        ? first
        : first
            + (Long.numberOfTrailingZeros(
                    Bytes.zeroBytes(Bytes.getLongLe(text, start + Long.BYTES) ^ wanted))
                >> 3);
  }

  /** The number that 1 to 16 digits make, or a negative one if any is no digit. */
  private static long digits(byte[] text, int start, int length) {
    if (length <= Long.BYTES) {
      return digits(Bytes.getLongLe(text, start), length);
    }
    long high = digits(Bytes.getLongLe(text, start), length - Long.BYTES);
    long low = digits(Bytes.getLongLe(text, start + length - Long.BYTES), Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  /** Combines neighbouring digits into pairs, then fours, then all eight. */
  private static long digits(long word, int length) {
    long digits = (word ^ ('0' * Bytes.LOW_BITS)) << (Long.SIZE - Byte.SIZE * length);
    if ((((digits + 0x76 * Bytes.LOW_BITS) | digits) & Bytes.HIGH_BITS) != 0) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** Dates such as 2025-03-04. */
  static int dates(Block block, int field, int from, Vector out, int base) {
    byte[] text = block.text;
    long[] values = out.values();
    int row = from;
    for (; row < block.rows; row++) {
      long cell = block.cell(row, field);
      if (Cell.isAbsent(cell)) {
        out.setNull(base + row);
        continue;
      }
      long word = Bytes.getLongLe(text, Cell.start(cell));
      long dayDigits = Bytes.getShortLe(text, Cell.start(cell) + Long.BYTES);
      int packed =
          (int)
              digits(
                  (word & 0xFFFFFFFFL) | (word >>> 8 & 0xFFFF00000000L) | dayDigits << 48,
                  Long.BYTES);
      int year = packed / 10_000 - FIRST_YEAR;
      int month = packed / 100 % 100 - 1;
      if (Cell.length(cell) != 10
          || (word & DASH_BYTES) != DASHES
          || year < 0
          || year >= YEARS
          || month < 0
          || month >= 12) {
        break;
      }
      int day = MONTH_STARTS[12 * year + month] + packed % 100 - 1;
      if (packed % 100 == 0 || day >= MONTH_STARTS[12 * year + month + 1]) {
        break;
      }
      values[base + row] = day;
    }
    return row;
  }
}
