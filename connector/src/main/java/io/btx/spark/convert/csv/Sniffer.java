package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.io.Bytes;
import io.btx.format.type.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the delimiter and the header in the first lines of a file. */
final class Sniffer {
  /** In order of preference: a comma may also be a decimal mark. */
  private static final String DELIMITERS = "\t;,|";

  private static final int ZIP_MAGIC = 0x504B0304;
  private static final int GZIP_MAGIC = 0x1F8B;
  private static final int RECORDS = 60;
  private static final int JUDGED_FIELDS = 200;
  private static final Pattern SEP_LINE = Pattern.compile("\"?sep=([ -~\t])\"?[\r\n]");
  private static final Pattern VALUE = Pattern.compile("[-+(]?[.,]?\\d[-+\\d.,:/ TZEe%)]*");

  /**
   * A record that is not blank.
   *
   * @param filled how many cells have text
   * @param reach the number of cells up to the last of those
   * @param values which of the first cells look like numbers or dates
   * @param spaced whether each delimiter has a space or a quote after it
   * @param anySpace whether some delimiter has a space after it
   */
  private record Line(
      long number,
      long next,
      int fields,
      int filled,
      int reach,
      BitSet values,
      boolean spaced,
      boolean anySpace,
      boolean flawed) {}

  private final byte[] head;
  private final int length;
  private final boolean whole;
  private final String encoding;
  private final CsvOptions options;
  private long[] cells = new long[0];
  private int skipLines;

  /** The text is UTF-8, and is the whole file or ends with a line. */
  Sniffer(byte[] head, int length, boolean whole, String encoding, CsvOptions options) {
    this.head = head;
    this.length = length;
    this.whole = whole;
    this.encoding = encoding;
    this.options = options;
    skipLines = Math.max(0, options.skipLines());
  }

  Layout layout(int markBytes) throws IOException {
    if (length >= Integer.BYTES
        && (Bytes.getInt(head, 0) == ZIP_MAGIC || Bytes.getUnsignedShort(head, 0) == GZIP_MAGIC)) {
      throw new Fault.Raised(
          1,
          "this is a workbook or an archive, not text",
          "Save it as CSV, unpack it, or end a gzip file's name in .gz");
    }
    cells = new long[Math.min(length, Limits.COLUMNS) + 1];
    int given = options.delimiter();
    Matcher sep = SEP_LINE.matcher(new String(head, 0, Math.min(length, 9), UTF_8));
    if (sep.lookingAt() && !sep.group(1).equals("\"")) {
      skipLines = Math.max(1, skipLines);
      given = given == CsvOptions.DETECT ? sep.group(1).charAt(0) : given;
    }
    byte delimiter = given == CsvOptions.DETECT ? likeliestDelimiter() : (byte) given;
    boolean padded = isPadded(delimiter);
    List<Line> lines = lines(delimiter, padded);
    if (lines.isEmpty() && !whole) {
      throw new Fault.Raised(
          skipLines + 1L,
          "the first lines hold no whole row",
          "Look for a quote that is never closed, or pass them with --skip-lines");
    } else if (lines.isEmpty()) {
      return new Layout(encoding, markBytes, delimiter, false, 0, 0, List.of(), 0);
    }
    int titles = titles(lines);
    Line first = lines.get(titles);
    List<Line> rows = lines.subList(titles + 1, lines.size());
    if (first.fields > Limits.COLUMNS) {
      throw new Fault.Raised(
          first.number,
          "there are more than " + Limits.COLUMNS + " columns",
          "Check --delimiter and the line ends, or split the file");
    }
    List<String> header = new ArrayList<>(names(first, delimiter, padded));
    if (!options.header()) {
      Collections.fill(header, "");
    } else if (first.flawed) {
      throw new Fault.Raised(
          first.number, "the header's quotes do not pair up", "Correct it, or check --delimiter");
    } else if (rows.stream()
            .allMatch(row -> row.fields == first.fields + 1 && row.reach <= first.fields)
        && !rows.isEmpty()) {
      // Every row ends with a delimiter that the header lacks.
      header.add("");
    }
    boolean rowsEndEarly =
        options.header() && rows.stream().allMatch(row -> row.reach <= first.reach);
    return new Layout(
        encoding,
        markBytes,
        delimiter,
        padded,
        titles,
        (options.header() ? first.next : first.number) - 1,
        List.copyOf(header),
        rowsEndEarly ? Math.max(1, first.reach) : first.fields);
  }

  private byte likeliestDelimiter() throws IOException {
    byte best = ',';
    double bestScore = 0;
    for (byte delimiter : DELIMITERS.getBytes(UTF_8)) {
      double score = occurs(delimiter) ? score(lines(delimiter, delimiter != '\t')) : 0;
      if (score > bestScore) {
        best = delimiter;
        bestScore = score;
      }
    }
    return best;
  }

  private boolean occurs(byte wanted) {
    return IntStream.range(0, length).anyMatch(at -> head[at] == wanted);
  }

  /** The share of lines that have as many fields as the header, if that has several. */
  private double score(List<Line> lines) {
    if (lines.isEmpty()) {
      return 0;
    }
    int titles = titles(lines);
    Line header = lines.get(titles);
    long alike =
        lines.stream()
            .skip(titles)
            .filter(
                line ->
                    !line.flawed
                        && line.fields >= header.reach
                        && line.reach <= header.fields
                        && line.fields > 1)
            .count();
    return header.fields < 2 || header.flawed ? 0 : (double) alike / lines.size();
  }

  private boolean isPadded(byte delimiter) throws IOException {
    if (delimiter == ' ' || !occurs((byte) ' ')) {
      return false;
    }
    List<Line> lines = lines(delimiter, true);
    List<Line> table = lines.subList(lines.isEmpty() ? 0 : titles(lines), lines.size());
    return !table.isEmpty() && table.get(0).anySpace && table.stream().allMatch(Line::spaced);
  }

  /** How many lines stand above the header. Without a clear sign of a title, none do. */
  private int titles(List<Line> lines) {
    if (!options.header() || options.skipLines() != CsvOptions.DETECT) {
      return 0;
    }
    int mostFilled = 0;
    int mostFields = 0;
    for (int i = 1; i < Math.min(lines.size(), RECORDS / 2); i++) {
      Line above = lines.get(i - 1);
      Line line = lines.get(i);
      mostFilled = Math.max(mostFilled, above.filled);
      mostFields = Math.max(mostFields, above.fields);
      List<Line> below = lines.subList(i + 1, lines.size());
      if (line.filled <= mostFilled || line.flawed || !spans(line, below)) {
        continue;
      }
      boolean apart = line.number > above.next;
      boolean words = line.values.isEmpty();
      boolean headsValues = words && !below.isEmpty() && !below.get(0).values.isEmpty();
      boolean firstIsShort = !spans(lines.get(0), lines.subList(i, lines.size()));
      // Years may be column names, but only under what is plainly a title.
      boolean underTitle =
          mostFilled == 1 && !line.values.get(0) && (apart || (mostFields == 1 && line.filled > 2));
      if (underTitle
          || (words && mostFilled == 1 && (mostFields == 1 || line.filled > 2))
          || (headsValues && (apart || firstIsShort))
          || (words && apart && firstIsShort)) {
        return i;
      }
    }
    return 0;
  }

  /** Whether a line is wide and full enough to name the columns of most of these rows. */
  private static boolean spans(Line line, List<Line> rows) {
    long covered =
        rows.stream()
            .filter(
                row ->
                    row.reach <= line.fields
                        && row.fields >= line.reach
                        && row.filled < 2 * line.filled)
            .count();
    return 2 * covered >= rows.size();
  }

  private Tokenizer tokenizer(byte delimiter, boolean padded, long linesToSkip) throws IOException {
    Tokenizer tokenizer =
        new Tokenizer(new ByteArrayInputStream(head, 0, length), encoding, delimiter, padded);
    long skipped = 0;
    while (skipped < linesToSkip && tokenizer.skipLine()) {
      skipped++;
    }
    return tokenizer;
  }

  private int next(Tokenizer tokenizer) throws IOException {
    int fields = tokenizer.next(cells, 0, cells.length);
    while (fields == Tokenizer.NONE && tokenizer.refill()) {
      fields = tokenizer.next(cells, 0, cells.length);
    }
    return fields;
  }

  private List<Line> lines(byte delimiter, boolean padded) throws IOException {
    Tokenizer tokenizer = tokenizer(delimiter, padded, skipLines);
    List<Line> lines = new ArrayList<>();
    while (lines.size() < RECORDS) {
      long number = tokenizer.line();
      int fields = next(tokenizer);
      if (fields == Tokenizer.NONE
          || (!whole && tokenizer.flaw() == Tokenizer.Flaw.UNCLOSED_QUOTE)) {
        break;
      } else if (!tokenizer.isBlank()) {
        lines.add(describe(tokenizer, number, fields));
      }
    }
    return lines;
  }

  private Line describe(Tokenizer tokenizer, long number, int fields) {
    byte[] text = tokenizer.text();
    BitSet values = new BitSet();
    int filled = 0;
    int reach = 0;
    boolean spaced = true;
    boolean anySpace = false;
    for (int i = 0; i < Math.min(fields, cells.length); i++) {
      long cell = Cell.trimmed(text, cells[i]);
      if (Cell.length(cell) > 0) {
        filled++;
        reach = i + 1;
        spaced &= i == 0 || (cells[i] & Cell.QUOTED) != 0 || text[Cell.start(cells[i]) - 1] == ' ';
        anySpace |=
            i > 0 && text[Cell.start(cells[i]) - ((cells[i] & Cell.QUOTED) == 0 ? 1 : 2)] == ' ';
        values.set(
            i,
            i < JUDGED_FIELDS
                && text[Cell.start(cell)] <= '9'
                && Cell.length(cell) < 50
                && VALUE.matcher(Cell.string(text, cell)).matches());
      }
    }
    return new Line(
        number,
        tokenizer.line(),
        fields,
        filled,
        reach,
        values,
        spaced,
        anySpace,
        tokenizer.flaw() != null);
  }

  private List<String> names(Line line, byte delimiter, boolean padded) throws IOException {
    Tokenizer tokenizer = tokenizer(delimiter, padded, line.number - 1);
    List<String> names =
        Arrays.stream(cells, 0, next(tokenizer))
            .mapToObj(cell -> Cell.string(tokenizer.text(), cell))
            .toList();
    if (options.header() && names.stream().anyMatch(name -> name.indexOf(0) >= 0)) {
      throw new Fault.Raised(
          line.number,
          "the header holds NUL bytes, so this is not " + encoding + " text",
          "If it is UTF-16 without a byte order mark, give --encoding UTF-16LE");
    }
    return names;
  }
}
