package io.btx.spark.read;

import io.btx.format.query.ScanCounters;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/**
 * What a task has read, for the Spark UI. Spark builds the metric classes by name, so they are
 * public.
 */
public final class ScanMetrics {
  final ScanCounters counters = new ScanCounters();
  final AtomicLong bytesRead = new AtomicLong();

  ScanMetrics() {}

  private record Value(String name, long value) implements CustomTaskMetric {}

  static CustomMetric[] supported() {
    return new CustomMetric[] {
      new SegmentsRead(), new SegmentsSkipped(), new BytesRead(), new RowsFiltered()
    };
  }

  CustomTaskMetric[] values() {
    CustomMetric[] metrics = supported();
    long[] values = {
      counters.segmentsRead(), counters.segmentsSkipped(), bytesRead.get(), counters.rowsFiltered()
    };
    return IntStream.range(0, values.length)
        .mapToObj(i -> new Value(metrics[i].name(), values[i]))
        .toArray(CustomTaskMetric[]::new);
  }

  abstract static class Sum extends CustomSumMetric {
    private final String name;
    private final String description;

    Sum(String name, String description) {
      this.name = name;
      this.description = description;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return description;
    }
  }

  /** Segments that were decoded. */
  public static final class SegmentsRead extends Sum {
    public SegmentsRead() {
      super("segmentsRead", "segments read");
    }
  }

  /** Segments that statistics ruled out or answered. */
  public static final class SegmentsSkipped extends Sum {
    public SegmentsSkipped() {
      super("segmentsSkipped", "segments skipped");
    }
  }

  /** Bytes fetched from storage. */
  public static final class BytesRead extends Sum {
    public BytesRead() {
      super("bytesRead", "bytes read");
    }
  }

  /** Rows that were decoded but never reached Spark. */
  public static final class RowsFiltered extends Sum {
    public RowsFiltered() {
      super("rowsFiltered", "rows filtered");
    }
  }
}
