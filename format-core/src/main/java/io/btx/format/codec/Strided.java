package io.btx.format.codec;

import io.btx.format.io.Bytes;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;

/**
 * Decodes a run of dates, timestamps or decimals that all have one form, without walking its tags.
 */
public final class Strided {
  private Strided() {}

  /**
   * Decodes the selected rows of what {@link ValueEncoder#encodeStrided} wrote at the cursor, into
   * a vector of the type that it was given. Nothing is checked: the caller has verified a checksum.
   */
  public static void decode(ValueInput in, Selection selection, Vector out) {
    byte[] bytes = in.bytes();
    int first = in.position();
    int tag = in.peek();
    int stride = tag == Tag.DECIMAL ? 3 + bytes[first + 2] : Tag.LENGTHS[tag];
    out.reset(selection.total());
    long[] values = out.values();
    int[] rows = selection.rows();
    int count = selection.count();
    int payload = first + (tag == Tag.DECIMAL ? 3 : 1);
    int shift = 64 - 8 * (first + stride - payload);
    switch (tag) {
      case Tag.DECIMAL -> signed(bytes, payload, stride, shift, 1, rows, count, values);
      case Tag.TIMESTAMP64 -> signed(bytes, payload, stride, shift, 1000, rows, count, values);
      case Tag.TIMESTAMP_AFTER ->
          unsigned(bytes, payload, stride, shift, 1_000_000, 0, rows, count, values);
      case Tag.DATE_BEFORE -> daysBefore(bytes, payload, rows, count, values);
      default -> unsigned(bytes, payload, stride, shift, 1, Dates.BASE_DAY, rows, count, values);
    }
  }

  private static void signed(
      byte[] bytes,
      int payload,
      int stride,
      int shift,
      long factor,
      int[] rows,
      int count,
      long[] values) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      values[row] = (Bytes.getLong(bytes, payload + row * stride) >> shift) * factor;
    }
  }

  private static void unsigned(
      byte[] bytes,
      int payload,
      int stride,
      int shift,
      long factor,
      long offset,
      int[] rows,
      int count,
      long[] values) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      values[row] = (Bytes.getLong(bytes, payload + row * stride) >>> shift) * factor + offset;
    }
  }

  private static void daysBefore(byte[] bytes, int payload, int[] rows, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      values[row] = Dates.dayBefore(Bytes.getInt(bytes, payload + row * 5) & 0xFFFFFFFFL);
    }
  }
}
