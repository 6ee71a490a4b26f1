package io.btx.format.btx;

import io.btx.format.codec.RowLocator;
import io.btx.format.codec.Scalars;
import io.btx.format.codec.SubMillis;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.meta.Blob;
import io.btx.format.type.Limits;
import io.btx.format.type.Schema;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * What our metadata holds for a segment that we wrote.
 *
 * @param lanes the offsets of evenly spaced rows, for {@link RowLocator#locateLanes}
 * @param digits the sub-millisecond digits of each column that can have some
 */
record OwnSegment(int length, int crc, int[] lanes, Blob[] digits) {
  /** The reserved word of our files, "btx1". An esProc append resets it. */
  static final int MARKER = 0x62747831;

  /**
   * Our rows per segment, as told to esProc. It never reaches this count, so it never seeks by it,
   * and an append only extends the last segment and leaves our slots alone.
   */
  static final long PER_SEGMENT = 1L << 30;

  void write(ByteSink out) {
    Scalars.putInt(length, out);
    out.putInt(crc);
    for (int lane = 1; lane < lanes.length; lane++) {
      Scalars.putInt(lanes[lane] - lanes[lane - 1], out);
    }
    for (Blob blob : digits) {
      blob.write(out);
    }
  }

  static OwnSegment read(ValueInput in, int timeColumns) {
    int length = in.readInt(Limits.BLOCK_BYTES, "a segment's length");
    int crc = in.rawInt();
    int[] lanes = new int[RowLocator.LANES];
    for (int lane = 1; lane < lanes.length; lane++) {
      lanes[lane] = lanes[lane - 1] + in.readInt(length - lanes[lane - 1], "a row's offset");
    }
    Blob[] digits = new Blob[timeColumns];
    Arrays.setAll(digits, i -> Blob.read(in));
    return new OwnSegment(length, crc, lanes, digits);
  }

  /** The columns that have an entry in {@link #digits}, in order. */
  static int[] timeColumns(Schema schema) {
    return IntStream.range(0, schema.size())
        .filter(i -> SubMillis.occurIn(schema.field(i).type()))
        .toArray();
  }
}
