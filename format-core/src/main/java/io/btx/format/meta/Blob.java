package io.btx.format.meta;

import io.btx.format.codec.Scalars;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.type.Limits;

/** A checksummed stretch of the metadata area, placed from the area's start. */
public record Blob(long offset, int length, int crc) {
  public static final Blob EMPTY = new Blob(0, 0, 0);

  public void write(ByteSink out) {
    Scalars.putInt(length, out);
    if (length > 0) {
      Scalars.putLong(offset, out);
      out.putInt(crc);
    }
  }

  public static Blob read(ValueInput in) {
    int length = in.readInt(Limits.BLOCK_BYTES, "a length");
    return length == 0 ? EMPTY : new Blob(in.readLong(), length, in.rawInt());
  }
}
