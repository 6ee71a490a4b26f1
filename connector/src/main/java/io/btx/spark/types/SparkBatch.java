package io.btx.spark.types;

import io.btx.format.vector.Vector;
import java.util.Arrays;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A reusable ColumnarBatch over vectors of ours. */
public final class SparkBatch {
  private final SparkVector[] columns;
  private final ColumnarBatch batch;

  public SparkBatch(StructType schema) {
    StructField[] fields = schema.fields();
    columns =
        Arrays.stream(fields)
            .map(
                field -> new SparkVector(field.dataType(), SparkTypes.forReading(field.dataType())))
            .toArray(SparkVector[]::new);
    batch = new ColumnarBatch(columns);
  }

  public int width() {
    return columns.length;
  }

  public void bind(int column, Vector flat) {
    columns[column].bind(flat);
  }

  public ColumnarBatch withRows(int rows) {
    batch.setNumRows(rows);
    return batch;
  }
}
