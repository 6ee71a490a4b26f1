package io.btx.spark.read;

import static java.util.Objects.requireNonNull;

import io.btx.format.query.Aggregator;
import io.btx.format.vector.Vector;
import io.btx.spark.bridge.Scala;
import io.btx.spark.bridge.SparkErrors;
import io.btx.spark.types.SparkBatch;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.FilePartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's splits through Spark's own reader of files, which sets the input file's name and
 * skips what the options say to. Aggregation happens outside that, so an overflow is never taken
 * for a corrupt file.
 */
final class TaskReader implements PartitionReader<ColumnarBatch> {
  private final ScanMetrics metrics = new ScanMetrics();
  private final PartitionReader<ColumnarBatch> splits;
  private final @Nullable Aggregator aggregator;
  private final SparkBatch partials;
  private @Nullable SplitReader current;
  private boolean exhausted;
  private boolean returnedPartials;

  TaskReader(ReadSpec spec, ScanTask task, FileSourceOptions options, Configuration conf) {
    aggregator =
        spec.aggregates() == null
            ? null
            : new Aggregator(spec.aggregates().aggregation(), spec.query().columns());
    partials = new SparkBatch(aggregator == null ? new StructType() : spec.schema());
    splits =
        new FilePartitionReaderFactory() {
          @Override
          public FileSourceOptions options() {
            return options;
          }

          @Override
          public PartitionReader<InternalRow> buildReader(PartitionedFile split) {
            throw new IllegalStateException("The scan is columnar");
          }

          @Override
          public PartitionReader<ColumnarBatch> buildColumnarReader(PartitionedFile split) {
            current = Scala.io(() -> new SplitReader(spec, split, conf, aggregator, metrics));
            return current;
          }
        }.createColumnarReader(task.splits());
  }

  @Override
  public boolean next() throws IOException {
    if (aggregator == null) {
      return splits.next();
    } else if (exhausted) {
      return false;
    } else if (returnedPartials) {
      aggregator.clear();
    }
    TaskContext context = TaskContext.get();
    while (!exhausted && !aggregator.isFull()) {
      context.killTaskIfInterrupted();
      exhausted = !splits.next();
      if (!exhausted) {
        aggregate(aggregator);
      }
    }
    List<Vector> result = aggregator.result();
    for (int column = 0; column < result.size(); column++) {
      partials.bind(column, result.get(column));
    }
    returnedPartials = true;
    return aggregator.size() > 0;
  }

  private void aggregate(Aggregator into) throws IOException {
    try {
      into.add(requireNonNull(current).scan());
    } catch (ArithmeticException e) {
      throw SparkErrors.overflow(e);
    }
  }

  @Override
  public ColumnarBatch get() {
    return aggregator == null ? splits.get() : partials.withRows(aggregator.size());
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return metrics.values();
  }

  @Override
  public void close() throws IOException {
    splits.close();
  }
}
