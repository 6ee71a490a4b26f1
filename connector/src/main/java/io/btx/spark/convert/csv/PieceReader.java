package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one piece into the part's vectors, block by block and column by column. */
final class PieceReader {
  private static final Pattern TOTALS =
      Pattern.compile(
          "(?i)[\\s\",;|]*((grand"
              + " |sub)?totals?|sum|summe|gesamt|\u5408\u8ba1|\u603b\u8ba1):?[\\s\",;|]");
  private static final String SET_ASIDE = ", or set such rows aside with --rejects DIR";

  /** Takes the rows that are set aside. */
  interface Rejects {
    void add(Fault fault) throws IOException;
  }

  private final Part.Piece piece;
  private final Layout layout;
  private final Batcher batcher;
  private final @Nullable Rejects rejects;
  private final Block block;
  private final List<Block> constants;
  private final List<ColumnReader> readers;
  private final BitSet absentColumns = new BitSet();
  private final Vector leftOut = new Vector(Type.of(Kind.STRING));

  private long rows;
  private long rejected;
  private long totalsLine;
  private boolean endsInQuotes;

  PieceReader(
      Part.Piece piece, ColumnReader.Parsers parsers, Batcher batcher, @Nullable Rejects rejects) {
    this.piece = piece;
    this.layout = piece.layout();
    this.batcher = batcher;
    this.rejects = rejects;
    block = new Block(layout.header().size(), piece.end() - piece.start());
    constants =
        piece.file().constants().values().stream()
            .map(value -> Block.repeating(value, block.capacity))
            .toList();
    readers = piece.readings().stream().map(reading -> new ColumnReader(reading, parsers)).toList();
    absentColumns.set(0, batcher.vectors.length);
    piece.readings().stream()
        .mapToInt(Reading::column)
        .filter(column -> column >= 0)
        .forEach(absentColumns::clear);
  }

  static IOException unreadable(CsvFile file, IOException cause) {
    return new IOException(
        "Cannot read "
            + file.name()
            + ": "
            + cause.getMessage()
            + (file.compressed()
                ? ". Check that it is whole, and compressed as its name says"
                : ""),
        cause);
  }

  PartResult.PieceResult read(Storage storage, long mostLines) throws IOException {
    CsvFile file = piece.file();
    long start = RecordStart.after(piece.start(), file, layout.delimiter(), storage);
    long end = RecordStart.after(piece.end(), file, layout.delimiter(), storage);
    if (start > end) {
      endsInQuotes = true;
      return result(0, null);
    }
    try (InputStream stored = storage.open(file, start)) {
      InputStream bytes =
          file.compressed()
              ? stored
              : BoundedInputStream.builder().setInputStream(stored).setMaxCount(end - start).get();
      bytes.readNBytes(start == 0 ? layout.markBytes() : 0);
      Tokenizer tokenizer =
          new Tokenizer(
              Encodings.asUtf8(bytes, layout.encoding()),
              layout.encoding(),
              layout.delimiter(),
              layout.padded());
      boolean last = end == file.length();
      while (start == 0 && tokenizer.line() <= layout.headLines()) {
        if (!tokenizer.skipLine()) {
          endsInQuotes = !last;
          return result(0, null);
        }
      }
      boolean more = true;
      while (more && !endsInQuotes && tokenizer.line() - layout.headLines() <= mostLines) {
        more = readBlock(tokenizer, last) || refill(tokenizer);
      }
      totalsLine = last && !more ? totalsLine : 0;
      return result(tokenizer.line() - 1, null);
    } catch (Fault.Raised e) {
      return result(0, e.fault);
    }
  }

  private boolean refill(Tokenizer tokenizer) throws IOException {
    try {
      return tokenizer.refill();
    } catch (Fault.Raised | InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      throw unreadable(piece.file(), e);
    }
  }

  private PartResult.PieceResult result(long lines, @Nullable Fault fault) {
    return new PartResult.PieceResult(
        readers.stream().map(reader -> reader.evidence).toList(),
        rows,
        rejected,
        lines,
        endsInQuotes,
        totalsLine,
        fault);
  }

  /** Reads rows up to the first malformed one. False means that the buffer is used up. */
  private boolean readBlock(Tokenizer tokenizer, boolean last) throws IOException {
    int most = Math.min(block.capacity, batcher.room());
    int width = block.width;
    int fields = 0;
    Fault malformed = null;
    block.text = tokenizer.text();
    block.rows = 0;
    while (block.rows < most) {
      long line = tokenizer.line();
      fields = tokenizer.next(block.cells, block.rows * width, width);
      if (fields == Tokenizer.NONE) {
        break;
      } else if (tokenizer.isBlank()) {
        continue;
      } else if (tokenizer.flaw() != null || fields > width || fields < layout.leastFields()) {
        endsInQuotes = !last && tokenizer.flaw() == Tokenizer.Flaw.UNCLOSED_QUOTE;
        malformed = endsInQuotes ? null : malformed(tokenizer, line, fields);
        break;
      } else if (fields < width) {
        Arrays.fill(block.cells, block.rows * width + fields, (block.rows + 1) * width, 0);
      }
      block.lines[block.rows] = line;
      block.records[block.rows++] = tokenizer.record();
    }
    if (block.rows > 0) {
      convert();
    }
    if (malformed != null) {
      reject(malformed);
    }
    return fields != Tokenizer.NONE;
  }

  private Fault malformed(Tokenizer tokenizer, long line, int fields) {
    String text = Cell.string(block.text, tokenizer.record());
    if (tokenizer.flaw() != null) {
      return new Fault(
          line,
          nameOf(tokenizer.flawedField()),
          tokenizer.flaw() == Tokenizer.Flaw.UNCLOSED_QUOTE
              ? "a quote opens and is never closed"
              : "text follows the closing quote",
          "Double each quote inside a quoted value" + SET_ASIDE,
          text);
    }
    return new Fault(
        line,
        nameOf(fields),
        "the row "
            + Cell.shown(text)
            + " has "
            + fields
            + (fields == 1 ? " field" : " fields")
            + ", but the file has "
            + (fields > block.width ? block.width : layout.leastFields())
            + " columns",
        "Correct the row, check --delimiter and --skip-lines" + SET_ASIDE,
        text);
  }

  private String nameOf(int field) {
    return piece.readings().get(Math.min(field, block.width - 1)).name();
  }

  private void reject(Fault fault) throws IOException {
    if (rejects == null) {
      throw new Fault.Raised(fault);
    }
    rejected++;
    rejects.add(fault);
  }

  private void convert() throws IOException {
    int base = batcher.rows();
    // Declared columns go first, so that a row which they refuse widens no other column.
    while (!readDeclared(base)) {
      batcher.resize(base);
    }
    for (int field = 0; field < readers.size(); field++) {
      int row = isDeclared(field) ? block.rows : read(field, 0, base);
      while (row < block.rows) {
        batcher.abandon();
        row = read(field, row + 1, base);
      }
    }
    for (int column = absentColumns.nextSetBit(0);
        column >= 0;
        column = absentColumns.nextSetBit(column + 1)) {
      for (int row = 0; row < block.rows; row++) {
        batcher.vectors[column].setNull(base + row);
      }
    }
    if (block.rows > 0) {
      long record = block.records[block.rows - 1];
      String lastRow =
          new String(block.text, Cell.start(record), Math.min(40, Cell.length(record)), UTF_8);
      totalsLine = TOTALS.matcher(lastRow).lookingAt() ? block.lines[block.rows - 1] : 0;
    }
    rows += block.rows;
    batcher.flushIfFull();
  }

  private boolean isDeclared(int field) {
    Reading reading = readers.get(field).reading;
    return reading.fixed() && reading.type().kind() != Kind.STRING;
  }

  /** Returns false after taking rows that do not fit out of the block. */
  private boolean readDeclared(int base) throws IOException {
    batcher.resize(base + block.rows);
    Map<Integer, Fault> faults = new HashMap<>();
    for (int field = 0; field < readers.size(); field++) {
      int row = isDeclared(field) ? read(field, 0, base) : block.rows;
      for (; row < block.rows; row = read(field, row + 1, base)) {
        if (!faults.containsKey(row)) {
          faults.put(row, unfit(field, row));
        }
      }
    }
    if (faults.isEmpty()) {
      return true;
    }
    int kept = 0;
    for (int row = 0; row < block.rows; row++) {
      Fault fault = faults.get(row);
      if (fault == null) {
        block.move(row, kept++);
      } else {
        reject(fault);
      }
    }
    block.rows = kept;
    return false;
  }

  private Fault unfit(int field, int row) {
    Reading reading = readers.get(field).reading;
    Block source = sourceOf(field);
    String flags =
        reading.type().kind() == Kind.TIMESTAMP
            ? "--time-zone, --date-format"
            : Reading.waysOf(reading.type()) == Evidence.TIME ? "--date-format" : "--null";
    return new Fault(
        block.lines[row],
        reading.name(),
        Cell.shown(source.text, source.cell(row, field < block.width ? field : 0))
            + " does not fit the type "
            + reading.type(),
        "Correct it, see " + flags + " and --schema" + SET_ASIDE,
        Cell.string(block.text, block.records[row]));
  }

  private Block sourceOf(int field) {
    Block source = field < block.width ? block : constants.get(field - block.width);
    source.rows = block.rows;
    return source;
  }

  private int read(int field, int from, int base) {
    ColumnReader reader = readers.get(field);
    int place = field < block.width ? field : 0;
    if (reader.reading.column() >= 0) {
      return reader.read(
          sourceOf(field), place, from, batcher.vectors[reader.reading.column()], base);
    }
    leftOut.reset(block.rows);
    return reader.read(sourceOf(field), place, from, leftOut, 0);
  }
}
