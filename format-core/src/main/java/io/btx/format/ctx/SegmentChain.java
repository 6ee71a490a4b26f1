package io.btx.format.ctx;

import io.btx.format.codec.Dates;
import io.btx.format.codec.ObjectReader;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.MalformedException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A column's segment chain.
 *
 * @param frames where each group's frame is
 * @param bounds where each group's minimum, maximum and first value are in {@code values}
 */
record SegmentChain(long[] frames, int[] bounds, ValueInput values) {
  static final int VALUES_PER_GROUP = 3;

  static SegmentChain read(StoredTable table, CtxHeader.Column column) throws IOException {
    ValueInput in = table.chain(column.segments()).readAll();
    long[] frames = new long[table.groups()];
    int[] bounds = new int[column.bounded() ? VALUES_PER_GROUP * frames.length : 0];
    try {
      for (int group = 0; group < frames.length; group++) {
        frames[group] = in.raw40();
        for (int i = 0; column.bounded() && i < VALUES_PER_GROUP; i++) {
          bounds[VALUES_PER_GROUP * group + i] = in.position();
          in.skip();
        }
      }
    } catch (MalformedException e) {
      throw e.in(table.input(), column.segments().first());
    }
    return new SegmentChain(frames, bounds, in);
  }

  @Nullable Object min(int group, Dates dates) {
    return ObjectReader.read(values, bounds[VALUES_PER_GROUP * group], dates);
  }

  @Nullable Object max(int group, Dates dates) {
    return ObjectReader.read(values, bounds[VALUES_PER_GROUP * group + 1], dates);
  }
}
