package io.btx.spark.cli;

import io.btx.format.table.Description;
import io.btx.format.table.FileProfile;
import io.btx.format.table.Magic;
import io.btx.format.table.Segment;
import io.btx.format.table.TableFile;
import io.btx.format.type.Field;
import io.btx.format.type.Schema;
import io.btx.format.vector.ValueText;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Describes files. */
@Command(
    name = "inspect",
    description = "Show each file's kind, schema, key, segments and where its bytes go.",
    footer = {"", "Examples:", "  btx inspect sales.ctx", "  btx inspect --json lake/sales"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InspectCommand implements Callable<Integer> {
  private static final int SAMPLED_SEGMENTS = 16;
  private static final int BAR_WIDTH = 20;

  @Spec CommandSpec spec;
  @Mixin TablePaths paths;

  @Option(names = "--json", description = "One JSON object per file.")
  boolean json;

  @Option(
      names = "--all",
      description = "Measure every segment, not " + SAMPLED_SEGMENTS + " spread over the file.")
  boolean all;

  private record Column(Field field, Map<String, Long> bytesByEncoding) {
    long bytes() {
      return bytesByEncoding.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    for (TablePaths.Opener opener : paths.files()) {
      try (TableFile file = paths.open(opener)) {
        inspect(file, out);
      }
    }
    return 0;
  }

  private void inspect(TableFile file, PrintWriter out) throws IOException {
    List<Segment> segments = file.segments();
    int count =
        all || file.rows() < 0 ? segments.size() : Math.min(SAMPLED_SEGMENTS, segments.size());
    List<Segment> sample =
        LongStream.range(0, count)
            .mapToObj(i -> segments.get((int) (i * segments.size() / count)))
            .toList();
    Schema schema = FileProfile.of(file, sample).schema();
    List<Column> columns =
        schema.fields().stream().map(field -> new Column(field, new TreeMap<>())).toList();
    long rows =
        Scans.forEachColumn(
            file,
            schema,
            sample,
            (reader, column, unused) ->
                reader.measure(column, columns.get(column).bytesByEncoding));
    Description description = file.describe();
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("file", file.input().name());
    facts.put("format", String.valueOf(Magic.formatOf(file.input())));
    facts.put("kind", description.kind());
    facts.put(
        "writer",
        switch (description.origin()) {
          case OWN -> "btx-spark";
          case OWN_CHANGED_BY_ESPROC -> "btx-spark, then changed by esProc";
          case ESPROC -> "esProc";
        });
    facts.put("bytes", file.input().length());
    facts.put("rows", count == segments.size() ? rows : file.rows());
    facts.put("segments", segments.size());
    facts.put("measured", count);
    facts.put("key", description.key());
    description.notes().forEach(facts::putIfAbsent);
    double total = Math.max(1, columns.stream().mapToLong(Column::bytes).sum());
    if (json) {
      facts.put("columns", columns.stream().map(column -> asJson(column, total)).toList());
      out.println(Terminal.safe(ValueText.json(facts)));
      return;
    }
    facts.put(
        "measured",
        count == segments.size()
            ? "all segments"
            : count
                + " segments"
                + (FileProfile.needsScan(file) ? ", which also gave the types" : "")
                + " (see --all)");
    facts.put("key", description.key().isEmpty() ? "none" : String.join(", ", description.key()));
    int width = facts.keySet().stream().mapToInt(String::length).max().orElse(0);
    facts.forEach(
        (name, value) ->
            out.println(Terminal.safe(name + " ".repeat(width + 2 - name.length()) + value)));
    out.println();
    Terminal.table(
        out,
        List.of("column", "type", "share of the size", "encodings"),
        columns.stream()
            .map(
                column ->
                    List.of(
                        column.field.name(),
                        column.field.type().toString(),
                        Terminal.bar(column.bytes() / total, BAR_WIDTH)
                            + String.format(
                                Locale.ROOT, " %5.1f%%", 100 * (column.bytes() / total)),
                        String.join(", ", column.bytesByEncoding.keySet())))
            .toList());
    out.println();
  }

  private static Map<String, Object> asJson(Column column, double total) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", column.field.name());
    fields.put("type", column.field.type().toString());
    fields.put("share", column.bytes() / total);
    fields.put("measuredBytes", column.bytesByEncoding);
    return fields;
  }
}
