package io.btx.spark.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Text that is safe and tidy on a terminal. */
final class Terminal {
  private static final int CELL_WIDTH = 40;
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private Terminal() {}

  /** Escapes control characters, and those that reorder text. */
  static String safe(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(
            found ->
                switch (found.group()) {
                  case "\n" -> "\\\\n";
                  case "\r" -> "\\\\r";
                  case "\t" -> "\\\\t";
                  default -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0));
                });
  }

  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  static String size(double bytes) {
    int unit = bytes < 1000 ? 0 : Math.min(4, (int) Math.log10(bytes) / 3);
    return unit == 0
        ? (long) bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, unit), " kMGT".charAt(unit));
  }

  static String bar(double share, int width) {
    int full = (int) Math.round(share * width);
    return "\u2588".repeat(full) + "\u2591".repeat(width - full);
  }

  /** A value in a table: short, and NULL for none. */
  static String cell(@Nullable String value) {
    return value == null
        ? "NULL"
        : value.codePointCount(0, value.length()) <= CELL_WIDTH
            ? value
            : value.substring(0, value.offsetByCodePoints(0, CELL_WIDTH - 1)) + "\u2026";
  }

  /** Prints aligned columns under a header. */
  static void table(PrintWriter out, List<String> header, List<List<String>> rows) {
    List<List<String>> lines = new ArrayList<>();
    Stream.concat(Stream.of(header), rows.stream())
        .forEach(row -> lines.add(row.stream().map(Terminal::safe).toList()));
    int[] widths = new int[header.size()];
    Arrays.setAll(
        widths, column -> lines.stream().mapToInt(line -> width(line.get(column))).max().orElse(0));
    lines.add(
        1,
        IntStream.range(0, widths.length)
            .mapToObj(
                i ->
                    "-"
                        .repeat(
                            i == widths.length - 1 ? Math.min(CELL_WIDTH, widths[i]) : widths[i]))
            .toList());
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < line.size(); i++) {
        text.append(line.get(i))
            .append(i == line.size() - 1 ? "" : " ".repeat(widths[i] - width(line.get(i)) + 2));
      }
      out.println(text);
    }
  }

  /** East Asian characters and emoji take two places, and combining marks none. */
  private static int width(String text) {
    return text.codePoints()
        .map(
            c ->
                Character.getType(c) == Character.NON_SPACING_MARK
                    ? 0
                    : (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300
                        ? 2
                        : 1)
        .sum();
  }
}
