package io.btx.spark.types;

import io.btx.format.io.Bytes;
import io.btx.format.type.Field;
import io.btx.format.vector.Vector;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;

/**
 * Lays batches of ours out as UnsafeRows, a column at a time and with no object per value. The
 * bytes are exactly those of Spark's own writer, since rows are hashed and compared by them.
 */
public final class UnsafeRows implements Iterator<InternalRow> {
  /** Rows are laid out in runs that stay in the processor's first-level cache. */
  private static final int RUN_BYTES = 24 << 10;

  private static final int MAX_RUN_ROWS = 1024;

  private final Iterator<ColumnarBatch> batches;
  private final Vector[] columns;
  private final int nullBytes;
  private final int fixedBytes;
  private final UnsafeRow row;

  /** Where each row of the run starts in the buffer, and where its next string goes. */
  private final int[] starts = new int[MAX_RUN_ROWS + 1];

  private final int[] cursors = new int[MAX_RUN_ROWS];

  private int[] sizes = new int[0];
  private byte[] buffer = Bytes.padded(RUN_BYTES);
  private int batchRows;
  private int runFirst;
  private int runRows;
  private int next;

  public UnsafeRows(Iterator<ColumnarBatch> batches, int width) {
    this.batches = batches;
    columns = new Vector[width];
    nullBytes = UnsafeRow.calculateBitSetWidthInBytes(width);
    fixedBytes = nullBytes + Long.BYTES * width;
    row = new UnsafeRow(width);
  }

  /** Nested values and wide decimals are left to Spark. */
  public static boolean supports(StructType schema) {
    return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)
        && SparkTypes.forReading(schema).fields().stream()
            .map(Field::type)
            .noneMatch(type -> type.kind().isNested() || type.isWideDecimal());
  }

  @Override
  public boolean hasNext() {
    return next < runRows || layOutRun();
  }

  @Override
  public InternalRow next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    int start = starts[next++];
    row.pointTo(buffer, Platform.BYTE_ARRAY_OFFSET + (long) start, starts[next] - start);
    return row;
  }

  private boolean layOutRun() {
    runFirst += runRows;
    runRows = 0;
    next = 0;
    while (runFirst == batchRows) {
      if (!batches.hasNext()) {
        return false;
      }
      measure(batches.next());
    }
    int end = 0;
    for (int most = Math.min(MAX_RUN_ROWS, batchRows - runFirst);
        runRows < most && end < RUN_BYTES;
        runRows++) {
      cursors[runRows] = end + fixedBytes;
      end = Math.addExact(end, sizes[runFirst + runRows]);
      starts[runRows + 1] = end;
    }
    buffer = Bytes.atLeast(buffer, end);
    for (int word = 0; word < nullBytes; word += Long.BYTES) {
      for (int i = 0; i < runRows; i++) {
        Bytes.setLongLe(buffer, starts[i] + word, 0);
      }
    }
    for (int column = 0; column < columns.length; column++) {
      layOut(column);
    }
    return true;
  }

  private void measure(ColumnarBatch batch) {
    batchRows = batch.numRows();
    runFirst = 0;
    sizes = sizes.length < batchRows ? new int[batchRows] : sizes;
    Arrays.fill(sizes, 0, batchRows, fixedBytes);
    for (int column = 0; column < columns.length; column++) {
      columns[column] = ((SparkVector) batch.column(column)).vector();
      long[] spans = columns[column].values();
      for (int i = 0, rows = columns[column].type().isBytes() ? batchRows : 0; i < rows; i++) {
        sizes[i] = Math.addExact(sizes[i], (Vector.length(spans[i]) + 7) & -8);
      }
    }
  }

  private void layOut(int column) {
    Vector vector = columns[column];
    int slot = nullBytes + Long.BYTES * column;
    switch (vector.type().kind()) {
      case STRING, BINARY, SERIAL -> layOutBytes(vector, slot);
      case BYTE -> layOutWords(vector.values(), slot, 0xFF);
      case SHORT -> layOutWords(vector.values(), slot, 0xFFFF);
      case INT, DATE -> layOutWords(vector.values(), slot, 0xFFFFFFFFL);
      case FLOAT -> {
        for (int i = 0; i < runRows; i++) {
          Bytes.setLongLe(
              buffer,
              starts[i] + slot,
              Integer.toUnsignedLong(
                  Float.floatToRawIntBits((float) vector.getDouble(runFirst + i))));
        }
      }
      default -> layOutWords(vector.values(), slot, -1);
    }
    byte[] nulls = vector.nulls();
    for (int i = 0, rows = vector.hasNulls() ? runRows : 0; i < rows; i++) {
      buffer[starts[i] + (column >> 3)] |= (byte) (nulls[runFirst + i] << (column & 7));
    }
  }

  private void layOutWords(long[] values, int slot, long mask) {
    byte[] out = buffer;
    for (int i = 0, first = runFirst, rows = runRows; i < rows; i++) {
      Bytes.setLongLe(out, starts[i] + slot, values[first + i] & mask);
    }
  }

  private void layOutBytes(Vector vector, int slot) {
    byte[] out = buffer;
    byte[] text = vector.bytes();
    long[] spans = vector.values();
    byte[] nulls = vector.nulls();
    for (int i = 0, first = runFirst, rows = runRows; i < rows; i++) {
      int from = Vector.start(spans[first + i]);
      int length = Vector.length(spans[first + i]);
      int at = cursors[i];
      Bytes.setLongLe(
          out, starts[i] + slot, Vector.span(at - starts[i], length) & (nulls[first + i] - 1L));
      // Whole words, and zeros after the last byte. Nothing may be written past the row's own room.
      int whole = (length - 1) & -8;
      if (whole > 64) {
        System.arraycopy(text, from, out, at, whole);
      } else {
        for (int done = 0; done < whole; done += Long.BYTES) {
          Bytes.setLongLe(out, at + done, Bytes.getLongLe(text, from + done));
        }
      }
      if (length > 0) {
        Bytes.setLongLe(out, at + whole, Bytes.prefixLe(text, from + whole, length - whole));
      }
      cursors[i] = at + whole + Long.BYTES;
    }
  }
}
