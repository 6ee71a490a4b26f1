package io.btx.spark.keys;

import io.btx.format.vector.Vector;
import io.btx.spark.bridge.Scala;
import io.btx.spark.types.BatchCopier;
import io.btx.spark.types.SparkTypes;
import io.btx.spark.types.ValueCopier;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Any plan's output as flat vectors of ours: those of our own scans as they are, and other rows
 * copied.
 */
final class VectorBatches implements Iterator<Vector[]> {
  private static final int BATCH_ROWS = 4096;
  private static final long BATCH_BYTES = 16 << 20;

  private final Iterator<ColumnarBatch> batches;
  private final Vector[] copied;
  private final ValueCopier[] copiers;
  private final BatchCopier batchCopier;
  private final Iterator<InternalRow> rows;

  private VectorBatches(
      StructType schema, Iterator<ColumnarBatch> batches, Iterator<InternalRow> rows) {
    this.batches = batches;
    this.rows = rows;
    copied = Vector.of(SparkTypes.forReading(schema));
    copiers = ValueCopier.of(schema, SparkTypes.forReading(schema));
    batchCopier = new BatchCopier(schema, SparkTypes.forReading(schema));
  }

  /** Applies the function to each partition's batches. */
  static <T> RDD<T> of(
      SparkPlan plan, Class<T> type, Scala.PartitionFunction<Vector[], T> function) {
    StructType schema = plan.schema();
    // Spark's own conversion lacks some types, and would be a second copy.
    if (plan instanceof RowToColumnarExec converted) {
      return Scala.mapPartitions(
          converted.child().execute(),
          type,
          rows -> function.apply(new VectorBatches(schema, Collections.emptyIterator(), rows)));
    }
    return Scala.mapPartitions(
        plan.executeColumnar(),
        type,
        batches -> function.apply(new VectorBatches(schema, batches, Collections.emptyIterator())));
  }

  @Override
  public boolean hasNext() {
    return batches.hasNext() || rows.hasNext();
  }

  @Override
  public Vector[] next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return batches.hasNext() ? batchCopier.vectorsOf(batches.next()) : copyRows();
  }

  private Vector[] copyRows() {
    for (Vector column : copied) {
      column.reset(BATCH_ROWS);
    }
    int count = 0;
    for (long bytes = 0; count < BATCH_ROWS && bytes < BATCH_BYTES && rows.hasNext(); count++) {
      InternalRow row = rows.next();
      for (int i = 0; i < copied.length; i++) {
        bytes +=
            row instanceof UnsafeRow unsafe
                ? copiers[i].copyUnsafe(unsafe, i, copied[i], count)
                : copiers[i].copy(row, i, copied[i], count);
      }
    }
    for (Vector column : copied) {
      column.truncate(count);
    }
    return copied;
  }
}
