package io.btx.spark.types;

import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.Type;
import io.btx.format.vector.Vector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Gives any ColumnarBatch as flat vectors of ours: its own if it has such, and otherwise copies.
 */
public final class BatchCopier {
  private final Vector[] copies;
  private final Vector[] vectors;
  private final ValueCopier[] copiers;

  public BatchCopier(StructType sparkSchema, Schema schema) {
    copies = Vector.of(schema);
    vectors = copies.clone();
    copiers = ValueCopier.of(sparkSchema, schema);
  }

  /** Valid until the next call, and as long as the batch is. */
  public Vector[] vectorsOf(ColumnarBatch batch) {
    for (int column = 0; column < copies.length; column++) {
      Type type = copies[column].type();
      if (batch.column(column) instanceof SparkVector ours
          && (ours.vector().type().equals(type) || ours.vector().type().widensInPlaceTo(type))) {
        vectors[column] = ours.vector();
      } else {
        copies[column].reset(batch.numRows());
        copy(batch, column, copies[column]);
        vectors[column] = copies[column];
      }
    }
    return vectors;
  }

  /** Each type has its own loop, in which the column's getter can be inlined. */
  private void copy(ColumnarBatch batch, int column, Vector out) {
    ColumnVector source = batch.column(column);
    Type type = out.type();
    int rows = batch.numRows();
    Kind kind = type.kind();
    if (kind == Kind.LONG || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ) {
      copyLongs(source, rows, out);
    } else if (kind == Kind.INT || kind == Kind.DATE) {
      copyInts(source, rows, out);
    } else if (kind == Kind.DOUBLE) {
      copyDoubles(source, rows, out);
    } else if (kind == Kind.DECIMAL && !type.isWideDecimal()) {
      copyDecimals(source, rows, out);
    } else if (kind == Kind.STRING) {
      copyStrings(source, rows, out);
    } else {
      for (int row = 0; row < rows; row++) {
        copiers[column].copy(batch.getRow(row), column, out, row);
      }
    }
  }

  private static boolean isValue(ColumnVector source, int row, Vector out) {
    if (source.isNullAt(row)) {
      out.setNull(row);
      return false;
    }
    return true;
  }

  private static void copyLongs(ColumnVector source, int rows, Vector out) {
    for (int row = 0; row < rows; row++) {
      if (isValue(source, row, out)) {
        out.setLong(row, source.getLong(row));
      }
    }
  }

  private static void copyInts(ColumnVector source, int rows, Vector out) {
    for (int row = 0; row < rows; row++) {
      if (isValue(source, row, out)) {
        out.setLong(row, source.getInt(row));
      }
    }
  }

  private static void copyDoubles(ColumnVector source, int rows, Vector out) {
    for (int row = 0; row < rows; row++) {
      if (isValue(source, row, out)) {
        out.setDouble(row, source.getDouble(row));
      }
    }
  }

  private static void copyDecimals(ColumnVector source, int rows, Vector out) {
    int precision = out.type().precision();
    int scale = out.type().scale();
    for (int row = 0; row < rows; row++) {
      if (isValue(source, row, out)) {
        out.setLong(row, source.getDecimal(row, precision, scale).toUnscaledLong());
      }
    }
  }

  private static void copyStrings(ColumnVector source, int rows, Vector out) {
    for (int row = 0; row < rows; row++) {
      if (isValue(source, row, out)) {
        UTF8String text = source.getUTF8String(row);
        ValueCopier.copyMemory(
            text.getBaseObject(), text.getBaseOffset(), text.numBytes(), out, row);
      }
    }
  }
}
