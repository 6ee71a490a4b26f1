package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.io.ByteSink;
import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Values;
import io.btx.format.vector.Vector;
import java.util.Arrays;

/** Stores one field's cells in a vector of the planned type, and gathers what they show. */
final class ColumnReader {
  /** Cells that are tried in every way, to tell a column of words from numbers with a flaw. */
  private static final int FIRST_CELLS = 16;

  /** The parsers of one thread. Each holds the last value it read. */
  static final class Parsers {
    final NumberText[] numbers = {new NumberText('.'), new NumberText(',')};
    final TimeText time;
    final byte[][] nulls;
    final boolean dateFormats;

    Parsers(CsvOptions options) {
      time = new TimeText(options);
      nulls = options.nulls().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
      dateFormats = !options.dateFormats().isEmpty();
    }
  }

  final Reading reading;
  final Evidence evidence = new Evidence();

  private final Parsers parsers;
  private final Type type;
  private final int ways;
  private final int way;

  /** Whether no cell that the tight loops take can be a null marker. */
  private final boolean plainIsValue;

  ColumnReader(Reading reading, Parsers parsers) {
    this.reading = reading;
    this.parsers = parsers;
    type = reading.type();
    ways = Reading.waysOf(type);
    way = reading.way();
    evidence.ruledOut = reading.fixed() ? Evidence.ANY & ~ways : 0;
    plainIsValue =
        Arrays.stream(parsers.nulls)
            .noneMatch(
                marker ->
                    ways == 0
                        || (marker.length > 0 && Character.isDigit(marker[marker.length - 1])));
  }

  /** Reads the block from a row on, and returns the first row that does not fit, or the count. */
  int read(Block block, int field, int from, Vector out, int base) {
    int row = readPlain(block, field, from, out, base);
    while (row < block.rows
        && readCell(block.text, block.cell(row, field), block.lines[row], out, base + row)) {
      row = readPlain(block, field, row + 1, out, base);
    }
    return row;
  }

  /** The tight loops start once no plain cell can rule out another way. */
  private int readPlain(Block block, int field, int from, Vector out, int base) {
    if (!plainIsValue || evidence.allows(Evidence.ANY & ~ways) || isCurious()) {
      return from;
    }
    return switch (type.kind()) {
      case STRING -> PlainCells.strings(block, field, from, out, base);
      case DATE ->
          parsers.dateFormats || !evidence.has(Evidence.NO_OFFSET)
              ? from
              : PlainCells.dates(block, field, from, out, base);
      case LONG, INT ->
          PlainCells.numbers(block, field, from, out, base, 0, type.integerDigits() - 1, evidence);
      case DECIMAL ->
          type.isWideDecimal()
              ? from
              : PlainCells.numbers(
                  block,
                  field,
                  from,
                  out,
                  base,
                  evidence.allows(ways & ~way) ? 0 : reading.second() ? ',' : '.',
                  type.integerDigits(),
                  evidence);
      default -> from;
    };
  }

  private boolean isCurious() {
    return !reading.fixed() && evidence.typed + evidence.untyped < FIRST_CELLS;
  }

  private boolean readCell(byte[] text, long cell, long line, Vector out, int row) {
    long core = Cell.trimmed(text, cell);
    if (Cell.isAbsent(cell)
        || isNullMarker(text, cell)
        || (Cell.length(core) > 0 && isNullMarker(text, core))) {
      out.setNull(row);
      return true;
    }
    Word word = Cell.length(core) == 0 ? Word.GAP : Word.of(text, core);
    boolean gap = word == Word.GAP || word == Word.NOT_A_NUMBER;
    int fits = 0;
    if (gap && Cell.length(core) > 0) {
      evidence.traits |= Evidence.GAP;
    } else if (!gap && (evidence.allows(Evidence.ANY) || ways != 0 || isCurious())) {
      fits = observe(text, core, word, line);
    }
    if (type.kind() == Kind.STRING) {
      ByteSink sink = out.byteSink();
      int start = sink.size();
      sink.setSize(start + PlainCells.copy(text, cell, sink.reserve(Cell.length(cell)), start));
      out.endBytes(row, start);
    } else if (word == Word.NOT_A_NUMBER && type.kind().isFloating()) {
      out.setDouble(row, Double.NaN);
    } else if (gap) {
      out.setNull(row);
    } else {
      return (fits & way) != 0 && store(word, out, row);
    }
    return true;
  }

  private boolean isNullMarker(byte[] text, long cell) {
    for (byte[] marker : parsers.nulls) {
      if (Arrays.equals(
          text, Cell.start(cell), Cell.start(cell) + Cell.length(cell), marker, 0, marker.length)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the ways in which the cell can be read, among those that still matter. */
  private int observe(byte[] text, long cell, Word word, long line) {
    int tried = reading.fixed() ? ways : isCurious() ? Evidence.ANY : ~evidence.ruledOut;
    int fits = 0;
    if (word.isBoolean()) {
      fits = Evidence.BOOLEAN;
      evidence.words |= word.bit();
    } else if (word != Word.OTHER) {
      fits = Evidence.NUMBER;
      evidence.traits |= Evidence.INFINITE;
    } else {
      fits |= (tried & Evidence.POINT) != 0 && observeNumber(0, text, cell) ? Evidence.POINT : 0;
      fits |= (tried & Evidence.COMMA) != 0 && observeNumber(1, text, cell) ? Evidence.COMMA : 0;
      fits |= (tried & Evidence.TIME) != 0 ? parsers.time.parse(text, cell) : 0;
      evidence.traits |= (fits & Evidence.TIME) != 0 ? parsers.time.traits() : 0;
    }
    if (reading.fixed() && (fits & ways) == 0) {
      // This row is refused, so it says nothing of the others.
      return 0;
    }
    evidence.traits |= Evidence.VALUE;
    evidence.ruledOut |= Evidence.ANY & ~fits;
    if ((fits & ~Evidence.BOOLEAN) == 0) {
      evidence.untyped++;
    } else {
      evidence.typed++;
    }
    boolean isText = !evidence.allows(Evidence.ANY);
    if (evidence.wantsExample(isText)
        && (isText
            || evidence.has(
                Evidence.POINT_SEEN
                    | Evidence.COMMA_SEEN
                    | Evidence.ORDER_MATTERS
                    | Evidence.CODE_LIKE))) {
      evidence.setExample(Cell.shown(text, cell), line, isText);
    }
    return fits;
  }

  private boolean observeNumber(int mark, byte[] text, long cell) {
    NumberText number = parsers.numbers[mark];
    if (!number.parse(text, cell) || (number.isCode() && !reading.fixed())) {
      return false;
    }
    evidence.traits |= number.traits();
    evidence.addDigits(mark, number.integerDigits(), number.scale());
    evidence.significantDigits = Math.max(evidence.significantDigits, number.significantDigits());
    return true;
  }

  private boolean store(Word word, Vector out, int row) {
    if (ways == Evidence.BOOLEAN) {
      out.setLong(row, word.isTrue() ? 1 : 0);
      return true;
    } else if (ways == Evidence.TIME) {
      return parsers.time.store(reading.second(), out, row);
    } else if (word != Word.OTHER) {
      out.setDouble(
          row, word == Word.INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
      return type.kind().isFloating();
    }
    NumberText number = parsers.numbers[reading.second() ? 1 : 0];
    return type.kind().isFloating()
        ? storeFloating(number, out, row)
        : storeExact(number, out, row);
  }

  /** A user who declares a float or double asks for rounding, but not for overflow or zero. */
  private boolean storeFloating(NumberText number, Vector out, int row) {
    double value = type.kind() == Kind.FLOAT ? number.toDecimal().floatValue() : number.toDouble();
    out.setDouble(row, value);
    if (reading.fixed()) {
      return Double.isFinite(value) && (value != 0 || number.significantDigits() == 0);
    }
    evidence.traits |= number.survivesAs(value) ? 0 : Evidence.NO_DOUBLE;
    return !evidence.has(Evidence.NO_DOUBLE);
  }

  private boolean storeExact(NumberText number, Vector out, int row) {
    int sureDigits = type.integerDigits() - (type.kind() == Kind.DECIMAL ? 0 : 1);
    if (number.fitsLongAt(type.scale()) && number.integerDigits() <= sureDigits) {
      out.setUnscaled(row, number.unscaledAt(type.scale()));
      return true;
    }
    try {
      Values.set(out, row, number.toDecimal());
      return true;
    } catch (UnfitValueException e) {
      return false;
    }
  }
}
