package io.btx.spark.options;

import io.btx.format.table.ReadOptions;
import io.btx.format.table.WriteOptions;
import io.btx.format.type.Names;
import io.btx.spark.bridge.Scala;
import java.io.Serializable;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.jspecify.annotations.Nullable;

/** The options of a read or a write, typed and checked. Names are not case-sensitive. */
public final class TableOptions implements Serializable {
  /** Spark's options for all file sources, whose misspellings are as harmful as those of ours. */
  private static final List<String> SPARK_OPTIONS =
      List.of(
          "path",
          "paths",
          "basePath",
          "pathGlobFilter",
          "recursiveFileLookup",
          "modifiedBefore",
          "modifiedAfter",
          "ignoreCorruptFiles",
          "ignoreMissingFiles",
          "maxRecordsPerFile",
          "partitionOverwriteMode",
          "timeZone",
          "maxFilesPerTrigger",
          "maxBytesPerTrigger",
          "latestFirst",
          "checkpointLocation");

  private static final int LOCAL_BUFFER_BYTES = 256 << 10;
  private static final int REMOTE_BUFFER_BYTES = 32 << 20;
  private static final long MAX_BUFFER_BYTES = 512 << 20;

  private final TreeMap<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final boolean caseSensitive;

  /** Takes the letter-case rule for column names from the session. */
  public TableOptions(Map<String, String> given, SparkSession session) {
    given.forEach(
        (name, value) -> {
          if (value != null) {
            values.put(name, value);
          }
        });
    caseSensitive = session.sessionState().conf().caseSensitiveAnalysis();
    values.keySet().forEach(TableOptions::rejectMisspelling);
  }

  /** Other unknown names pass: Spark, Hadoop and other formats have options of their own. */
  private static void rejectMisspelling(String name) {
    String plain = name.toLowerCase(Locale.ROOT);
    java.util.function.ToIntFunction<String> distance =
        known ->
            LevenshteinDistance.getDefaultInstance()
                .apply(plain.replaceAll("[_-]", ""), known.toLowerCase(Locale.ROOT));
    List<String> known =
        Stream.concat(Arrays.stream(Setting.values()).map(Setting::key), SPARK_OPTIONS.stream())
            .toList();
    if (name.contains(".")
        || name.startsWith("_")
        || known.stream().anyMatch(name::equalsIgnoreCase)) {
      return;
    }
    String nearest = Collections.min(known, Comparator.comparingInt(distance));
    if (distance.applyAsInt(nearest) <= (nearest.length() < 6 ? 1 : 2)) {
      throw new IllegalArgumentException(
          "Unknown option `" + name + "`. Did you mean `" + nearest + "`?");
    }
  }

  public Map<String, String> asMap() {
    return Collections.unmodifiableMap(values);
  }

  public FileSourceOptions fileSourceOptions() {
    return new FileSourceOptions(Scala.scalaMap(asMap()));
  }

  /** The session's Hadoop configuration with these options on top. */
  public Configuration hadoopConf(SparkSession session) {
    return session.sessionState().newHadoopConfWithOptions(Scala.scalaMap(asMap()));
  }

  public boolean caseSensitive() {
    return caseSensitive;
  }

  private String text(Setting setting) {
    return values.getOrDefault(setting.key(), "").strip();
  }

  private IllegalArgumentException invalid(Setting setting, String expected) {
    return new IllegalArgumentException(
        "The option `" + setting.key() + "` must be " + expected + ", not `" + text(setting) + "`");
  }

  /** Only {@code mergeSchema} and {@code pushdown} are on by default. */
  public boolean isOn(Setting setting) {
    return switch (text(setting).toLowerCase(Locale.ROOT)) {
      case "" -> setting == Setting.MERGE_SCHEMA || setting == Setting.PUSHDOWN;
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid(setting, "true or false");
    };
  }

  private ZoneId esprocZone() {
    try {
      return text(Setting.ESPROC_TIME_ZONE).isEmpty()
          ? ZoneOffset.UTC
          : ZoneId.of(text(Setting.ESPROC_TIME_ZONE), ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw invalid(Setting.ESPROC_TIME_ZONE, "a zone such as Asia/Shanghai");
    }
  }

  /**
   * A request to remote storage costs as much as megabytes of it, so its default buffer is larger.
   */
  public ReadOptions readOptions(boolean local) {
    return new ReadOptions(
        esprocZone(),
        bufferBytes(local),
        caseSensitive,
        text(Setting.ATTACHED_TABLE),
        isOn(Setting.RAW_ROWS));
  }

  private int bufferBytes(boolean local) {
    if (text(Setting.READ_BUFFER_SIZE).isEmpty()) {
      return local ? LOCAL_BUFFER_BYTES : REMOTE_BUFFER_BYTES;
    }
    long bytes;
    try {
      bytes = JavaUtils.byteStringAsBytes(text(Setting.READ_BUFFER_SIZE));
    } catch (IllegalArgumentException e) {
      bytes = 0;
    }
    if (bytes < 1 || bytes > MAX_BUFFER_BYTES) {
      throw invalid(Setting.READ_BUFFER_SIZE, "a size of up to 512m, such as 16m");
    }
    return (int) bytes;
  }

  /** The options for files with these columns. */
  public WriteOptions writeOptions(List<String> columns) {
    List<String> segmentBy = columns(Setting.SEGMENT_BY, columns);
    if (segmentBy.size() > 1) {
      throw invalid(Setting.SEGMENT_BY, "one column");
    }
    return new WriteOptions(
        esprocZone(),
        compression(),
        columns(Setting.KEY, columns),
        segmentBy.isEmpty() ? "" : segmentBy.get(0),
        columns(Setting.BLOOM_FILTER_COLUMNS, columns),
        WriteOptions.DEFAULT.spoolDirectory());
  }

  /** Parquet's codecs are taken as the nearest of ours, so that a pipeline runs unchanged. */
  private WriteOptions.Compression compression() {
    return switch (text(Setting.COMPRESSION).toLowerCase(Locale.ROOT)) {
      case "", "lz4", "lz4_raw", "snappy", "lzo" -> WriteOptions.Compression.LZ4;
      case "lz4hc", "zstd", "gzip", "brotli" -> WriteOptions.Compression.LZ4HC;
      case "none", "uncompressed" -> WriteOptions.Compression.NONE;
      default -> throw invalid(Setting.COMPRESSION, "lz4, lz4hc or none");
    };
  }

  /** The columns that an option lists, spelled as in {@code columns}. Backticks protect commas. */
  public List<String> columns(Setting setting, List<String> columns) {
    List<String> listed = new ArrayList<>();
    Matcher item = Pattern.compile("\\s*`((?:[^`]|``)*)`\\s*|([^,]+)").matcher(text(setting));
    while (item.find()) {
      String name =
          item.group(1) != null ? item.group(1).replace("``", "`") : item.group(2).strip();
      int index = new Names(columns, caseSensitive).indexOf(name);
      if (index < 0) {
        throw new IllegalArgumentException(
            "The option `"
                + setting.key()
                + "` names `"
                + name
                + "`, which is not among the columns stored in the files: "
                + String.join(", ", columns));
      }
      listed.add(columns.get(index));
    }
    return listed;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableOptions options
        && values.equals(options.values)
        && caseSensitive == options.caseSensitive;
  }

  @Override
  public int hashCode() {
    return values.size();
  }
}
