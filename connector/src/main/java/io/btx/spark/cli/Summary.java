package io.btx.spark.cli;

import io.btx.spark.convert.Report;
import io.btx.spark.fs.FileSystems;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What {@code convert} prints at its end. */
final class Summary {
  private Summary() {}

  /** There is no target after a dry run. */
  static void print(PrintWriter out, Report report, @Nullable String target, double seconds) {
    Terminal.table(
        out,
        target == null ? List.of("column", "type", "why") : List.of("column", "type"),
        report.columns().stream()
            .map(
                column -> {
                  String type =
                      column.type()
                          + (report.partitionBy().contains(column.name()) ? " (partition)" : "");
                  return target == null
                      ? List.of(column.name(), type, column.why())
                      : List.of(column.name(), type);
                })
            .toList());
    out.println();
    if (!report.firstRows().isEmpty()) {
      Terminal.table(
          out,
          report.columns().stream().map(Report.Column::name).toList(),
          report.firstRows().stream()
              .map(row -> row.stream().map(Terminal::cell).toList())
              .toList());
      out.println();
    }
    List<String> lines = new ArrayList<>();
    String read = Terminal.count(report.rows(), "row") + " from " + sizeOf(report.input());
    lines.add(
        target == null
            ? "Read " + read + ". Nothing was written."
            : String.format(
                Locale.ROOT,
                "Wrote %s to %s as %s: %s, in %.1f s.",
                read,
                FileSystems.display(new Path(target)),
                report.format(),
                sizeOf(report.output()),
                seconds));
    if (!report.renames().isEmpty()) {
      lines.add("Renamed: " + String.join(", ", report.renames()));
    }
    if (report.rejects() > 0) {
      lines.add(
          "Rejected: "
              + Terminal.count(report.rejects(), "row")
              + (report.rejectsFile() == null ? "" : ", set aside in " + report.rejectsFile()));
    }
    report.notes().forEach(note -> lines.add("Note: " + note + "."));
    lines.forEach(line -> out.println(Terminal.safe(line)));
  }

  private static String sizeOf(Report.Size size) {
    return Terminal.count(size.files(), "file") + " (" + Terminal.size((double) size.bytes()) + ")";
  }
}
