package io.btx.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs sections by name, prints their tables, and puts them between their markers in a document.
 */
public final class Benchmarks {
  private interface Section {
    String run(Lab lab) throws Exception;
  }

  private static final Map<String, Section> SECTIONS = new LinkedHashMap<>();

  static {
    SECTIONS.put("sizes", CoreBenchmarks::sizes);
    SECTIONS.put("scans", SparkBenchmarks::scans);
    SECTIONS.put("queries", SparkBenchmarks::queries);
    SECTIONS.put("writes", SparkBenchmarks::writes);
    SECTIONS.put("planning", PlanningBenchmark::run);
    SECTIONS.put("core-scans", CoreBenchmarks::scans);
    SECTIONS.put("core-writes", CoreBenchmarks::writes);
    SECTIONS.put("tpch", TpchBenchmark::run);
    SECTIONS.put("joins", KeyBenchmarks::joins);
    SECTIONS.put("look-ups", KeyBenchmarks::lookUps);
    SECTIONS.put("one-key", KeyBenchmarks::oneKey);
    SECTIONS.put("large-file", MemoryBenchmarks::largeFile);
    SECTIONS.put("sorted-write", MemoryBenchmarks::sortedWrite);
    SECTIONS.put("wide-write", MemoryBenchmarks::wideWrite);
    SECTIONS.put("wide-read", MemoryBenchmarks::wideRead);
  }

  private Benchmarks() {}

  /**
   * Whether a case is wanted; the property {@code cases} narrows them by regular expression while
   * tuning.
   */
  static boolean wants(String name) {
    return Pattern.compile(System.getProperty("cases", "")).matcher(name).find();
  }

  /**
   * Arguments: the data folder, then the sections. The property {@code document} names a file to
   * update.
   */
  public static void main(String[] arguments) throws Exception {
    Lab lab = new Lab(Files.createDirectories(Path.of(arguments[0]).toAbsolutePath()));
    try {
      for (String name : Arrays.asList(arguments).subList(1, arguments.length)) {
        String table =
            requireNonNull(SECTIONS.get(name), "The sections are " + SECTIONS.keySet()).run(lab);
        System.out.println(name + "\n\n" + table);
        if (System.getProperty("document") != null) {
          update(Path.of(System.getProperty("document")), name, table);
        }
      }
    } finally {
      lab.close();
    }
  }

  private static void update(Path document, String name, String table) throws IOException {
    Matcher block =
        Pattern.compile("(<!-- " + name + " -->\n).*?(<!-- end -->)", Pattern.DOTALL)
            .matcher(Files.readString(document));
    if (!block.find()) {
      throw new IOException(document + " has no place for " + name);
    }
    Files.writeString(document, block.replaceFirst("$1" + Matcher.quoteReplacement(table) + "$2"));
  }
}
