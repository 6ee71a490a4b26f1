package io.btx.spark.convert.csv;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What the user should know about the files: each kind once, with its first case and a count. */
final class Notes {
  private static final Pattern VALUE = Pattern.compile("-?\\d+[.,]\\d+|\\d{4}-\\d\\d-\\d\\d.*");

  private final Map<String, List<String>> cases = new LinkedHashMap<>();

  void onLayout(CsvFile file, Layout layout, CsvOptions options) {
    if (layout.header().isEmpty()) {
      add("Empty, so left out", file.name());
    } else if (layout.titleLines() > 0) {
      add(
          "Text above the header was left out as a title (--skip-lines overrides this)",
          file.name() + ", where the header ends on line " + layout.headLines());
    }
    if (options.header()
        && layout.header().stream()
            .anyMatch(
                name ->
                    VALUE.matcher(name).matches()
                        || (name.matches("\\d+") && name.equals(layout.header().get(0))))) {
      add("The header looks like a row of values (see --no-header)", file.name());
    }
  }

  void onTotals(CsvLake.Origin piece, long line) {
    if (line > 0) {
      add(
          "The last row looks like a total, and was kept as a row",
          piece.file().name() + ", line " + (piece.linesBefore() + line));
    }
  }

  private void add(String kind, String place) {
    cases.computeIfAbsent(kind, unused -> new ArrayList<>()).add(place);
  }

  List<String> lines() {
    return cases.entrySet().stream()
        .map(
            kind ->
                kind.getKey()
                    + ": "
                    + kind.getValue().get(0)
                    + (kind.getValue().size() > 1
                        ? ", and " + (kind.getValue().size() - 1) + " more"
                        : ""))
        .toList();
  }
}
