package io.btx.spark.write;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Stands for one row of a batch on its way to a {@link RowWriter}, which takes whole columns. */
public final class BatchRow extends GenericInternalRow {
  private transient ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private int index;

  private BatchRow() {
    super(0);
  }

  ColumnarBatch batch() {
    return batch;
  }

  int index() {
    return index;
  }

  /** One object, returned once for each row, so that Spark still counts rows and rolls files. */
  public static Iterator<InternalRow> rowsOf(Iterator<ColumnarBatch> batches) {
    BatchRow row = new BatchRow();
    return new Iterator<>() {
      private int next;
      private int rows;

      @Override
      public boolean hasNext() {
        while (next == rows && batches.hasNext()) {
          row.batch = batches.next();
          rows = row.batch.numRows();
          next = 0;
        }
        return next < rows;
      }

      @Override
      public InternalRow next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        row.index = next++;
        return row;
      }
    };
  }
}
