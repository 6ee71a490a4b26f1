package io.btx.bench.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import io.btx.spark.convert.Conversion;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/**
 * Prints the conversion figures as Markdown. Run it from the project's root, with Spark's JVM
 * options. Its arguments are a scratch folder, then any of {@code generate}, {@code commands},
 * {@code rates} and {@code scaling}; all by default.
 */
public final class ConvertBenchmark {
  private static final int ROUNDS = Integer.getInteger("rounds", 3);
  private static final int THREADS = Runtime.getRuntime().availableProcessors();

  private interface Work {
    void run() throws Exception;
  }

  private final Path out;
  private final Map<String, Path> main = new LinkedHashMap<>();
  private final Map<String, Path> shapes = new LinkedHashMap<>();

  private ConvertBenchmark(Path scratch) throws IOException {
    out = scratch.resolve("out");
    Lakes lakes = new Lakes(scratch);
    main.put("lineitem", lakes.lineitem(1, 1));
    main.put("tickets", lakes.tickets());
    shapes.put("lineitem, scale 0.1, 1 file", lakes.lineitem(0.1, 1));
    shapes.put("lineitem, scale 1, 1 file", lakes.lineitem(1, 1));
    shapes.put("lineitem, scale 1, 60 files", lakes.lineitem(1, 60));
    shapes.put("500 tiny files", lakes.lineitem(0.002, 500));
    shapes.put("5,000 tiny files", lakes.lineitem(0.02, 5000));
  }

  public static void main(String[] args) throws Exception {
    ConvertBenchmark benchmark =
        new ConvertBenchmark(
            Path.of(args.length > 0 ? args[0] : "benchmarks/target/convert").toAbsolutePath());
    for (String section :
        args.length > 1
            ? List.of(args).subList(1, args.length)
            : List.of("commands", "rates", "scaling")) {
      switch (section) {
        case "generate" -> {}
        case "commands" -> benchmark.commands();
        case "rates" -> benchmark.rates();
        case "scaling" -> benchmark.scaling();
        default -> throw new IllegalArgumentException("There is no section " + section);
      }
    }
  }

  /** Whole processes. Spark's is slow, and so runs once. */
  private void commands() throws Exception {
    header(
        "Whole command, s", "MB", "btx", "ctx", "Spark to Parquet", "Spark / btx", "Spark / ctx");
    // The first call may build, and record Spark's classes.
    seconds(() -> command(Path.of("examples/data/sales"), "btx"));
    for (Map.Entry<String, Path> lake : main.entrySet()) {
      Path in = lake.getValue();
      double[] ours = race(() -> command(in, "btx"), () -> command(in, "ctx"));
      List<String> peer = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
      peer.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
      peer.addAll(
          List.of(
              "-cp",
              System.getProperty("java.class.path"),
              SparkPeer.class.getName(),
              in.toString(),
              out.toString(),
              Boolean.toString(lake.getKey().equals("tickets"))));
      double spark = seconds(() -> execute(peer));
      row(lake.getKey(), megabytes(in), ours[0], ours[1], spark, spark / ours[0], spark / ours[1]);
    }
  }

  /** In one warm JVM, on equal threads. The last two columns show what a CSV library would cost. */
  private void rates() throws Exception {
    header(
        "After start-up, s",
        "btx",
        "ctx",
        "DuckDB to Parquet",
        "DuckDB / btx",
        "DuckDB / ctx",
        "Our tokens and values (dry run)",
        "FastCSV's tokens alone");
    SparkSession spark = SparkPeer.session();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      sql.execute("set threads = " + THREADS);
      for (Map.Entry<String, Path> lake : main.entrySet()) {
        Path in = lake.getValue();
        Function<String, Conversion> to =
            format -> new Conversion(in.toString(), out.toString()).format(format);
        double[] times =
            race(
                () -> to.apply("btx").run(spark),
                () -> to.apply("ctx").run(spark),
                () ->
                    sql.execute(
                        "copy (from read_csv("
                            + literal(in + "/*.csv")
                            + ")) to "
                            + literal(out.toString())
                            + " (format parquet)"),
                () -> to.apply("btx").dryRun().run(spark),
                () -> tokenise(in));
        row(
            lake.getKey(),
            times[0],
            times[1],
            times[2],
            times[2] / times[0],
            times[2] / times[1],
            times[3],
            times[4] / THREADS);
      }
    }
    spark.stop();
  }

  private void scaling() throws Exception {
    header("Whole command to ctx with a 1 GB heap", "MB", "s");
    double[] times =
        race(
            shapes.values().stream()
                .map(in -> (Work) () -> command(in, "ctx"))
                .toArray(Work[]::new));
    int next = 0;
    for (Map.Entry<String, Path> shape : shapes.entrySet()) {
      row(shape.getKey(), megabytes(shape.getValue()), times[next++]);
    }
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** FastCSV at its fastest: one thread, no strings, and the fields only counted. */
  private static void tokenise(Path lake) throws IOException {
    for (File file : FileUtils.listFiles(lake.toFile(), null, false)) {
      var counter =
          new AbstractBaseCsvCallbackHandler<Integer>() {
            @Override
            protected Integer buildRecord() {
              return getFieldCount();
            }
          };
      try (CsvReader<Integer> reader = CsvReader.builder().build(counter, file.toPath())) {
        if (reader.stream().mapToLong(Integer::longValue).sum() == 0) {
          throw new IllegalStateException(file + " has no fields");
        }
      }
    }
  }

  private void command(Path in, String format) throws Exception {
    execute(List.of("bin/btx", "convert", in.toString(), out.toString(), "--format", format));
  }

  private static void execute(List<String> command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("BTX_JAVA_OPTS", "-Xmx1g");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(output);
    }
  }

  /** The median seconds of each, run in turn. */
  private double[] race(Work... contenders) throws Exception {
    double[][] times = new double[contenders.length][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < contenders.length; i++) {
        times[i][round] = seconds(contenders[i]);
      }
    }
    return Arrays.stream(times)
        .mapToDouble(own -> Arrays.stream(own).sorted().toArray()[ROUNDS / 2])
        .toArray();
  }

  private double seconds(Work work) throws Exception {
    FileUtils.deleteQuietly(out.toFile());
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  private static double megabytes(Path folder) {
    return FileUtils.sizeOfDirectory(folder.toFile()) / 1e6;
  }

  private static void header(String... titles) {
    System.out.println(
        "\n| " + String.join(" | ", titles) + " |\n|---|" + "--:|".repeat(titles.length - 1));
  }

  private static void row(String name, double... figures) {
    System.out.println(
        Arrays.stream(figures)
            .mapToObj(figure -> String.format(Locale.ROOT, figure < 30 ? "%.2f" : "%.1f", figure))
            .collect(Collectors.joining(" | ", "| " + name + " | ", " |")));
  }
}
