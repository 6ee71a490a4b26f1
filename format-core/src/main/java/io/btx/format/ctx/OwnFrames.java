package io.btx.format.ctx;

import io.btx.format.codec.Scalars;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.type.Limits;

/**
 * What our metadata holds for the frames of a column that we wrote.
 *
 * @param lengths as stored, with their length fields
 * @param digitBytes the sub-millisecond digits at the end of each frame's raw bytes
 * @param strided which frames {@link Strided} can decode
 */
record OwnFrames(long[] positions, int[] lengths, int[] crcs, int[] digitBytes, boolean[] strided) {
  static void write(int length, int crc, int digitBytes, boolean strided, ByteSink out) {
    Scalars.putInt(length, out);
    out.putInt(crc);
    Scalars.putLong(2L * digitBytes + (strided ? 1 : 0), out);
  }

  static OwnFrames read(ValueInput in, int groups, Link data, int blockSize) {
    long offset = 0;
    OwnFrames frames =
        new OwnFrames(
            new long[groups],
            new int[groups],
            new int[groups],
            new int[groups],
            new boolean[groups]);
    for (int group = 0; group < groups; group++) {
      frames.lengths[group] = in.readInt(Limits.BLOCK_BYTES, "a frame's length");
      frames.positions[group] = data.position(offset, blockSize);
      offset += frames.lengths[group];
      frames.crcs[group] = in.rawInt();
      int layout = in.readInt(Integer.MAX_VALUE, "a frame's layout");
      frames.digitBytes[group] = layout >> 1;
      frames.strided[group] = (layout & 1) != 0;
    }
    return frames;
  }
}
