package io.btx.format.ctx;

import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.io.CorruptFileException;
import io.btx.format.io.FormatException;
import io.btx.format.io.Input;
import io.btx.format.io.MalformedException;
import io.btx.format.type.Limits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the frames of one chain, several at a time where the plan wants them, and unpacks them.
 */
final class FrameSource {
  /** LZ4 cannot expand further than this. */
  private static final int MAX_RATIO = 255;

  private final Input input;
  private final Chain chain;
  private final long[] positions;
  private final @Nullable OwnFrames own;
  private final boolean framed;
  private final int[] plan;
  private final long budget;
  private final ByteSink window = new ByteSink();
  private byte[] unpacked = Bytes.padded(0);

  /** The window holds the groups from {@code windowFirst} to before {@code windowEnd}. */
  private int windowFirst;

  private int windowEnd;

  /** A group of the window and where its frame is there. */
  private int cursorGroup;

  private int cursor;

  /**
   * How far ahead to read. A column that filters often make unnecessary earns this step by step.
   */
  private int streak;

  private int lastStep = -1;
  private int storedLength;
  private boolean packed;

  FrameSource(
      Input input,
      Chain chain,
      long[] positions,
      @Nullable OwnFrames own,
      boolean framed,
      int[] plan,
      long budget) {
    this.input = input;
    this.chain = chain;
    this.positions = positions;
    this.own = own;
    this.framed = framed;
    this.plan = plan;
    this.budget = budget;
  }

  long position(int group) {
    return group < positions.length ? positions[group] : chain.end();
  }

  /** What our metadata says of this group's frame, or null if it is esProc's. */
  @Nullable OwnFrames own(int group) {
    return own != null && group < own.lengths().length ? own : null;
  }

  /**
   * Starts to load the step's frame. If it returns a range, the caller must read that and call
   * {@link #fetched}.
   *
   * @param certain whether every planned group will need this column
   */
  Input.@Nullable Range fetch(int step, boolean certain) throws IOException {
    int group = plan[step];
    if (step != lastStep) {
      streak = step == lastStep + 1 ? streak + 1 : 1;
      lastStep = step;
    }
    if (group >= windowFirst && group < windowEnd) {
      return null;
    }
    int end = group + 1;
    long ahead = certain ? plan.length : (long) streak * streak / 4;
    for (int next = step + 1;
        next < plan.length
            && next - step <= ahead
            && plan[next] == end
            && end < positions.length
            && bytes(group, end + 1) <= budget;
        next++) {
      end++;
    }
    windowFirst = group;
    windowEnd = end;
    cursorGroup = group;
    cursor = 0;
    if (chain.isContiguous()) {
      return chain.range(position(group), position(end), window);
    }
    chain.read(position(group), position(end), window);
    return null;
  }

  private long bytes(int from, int to) {
    return chain.isContiguous()
        ? position(to) - position(from)
        : chain.size() / positions.length * (to - from);
  }

  void fetched() throws CorruptFileException {
    chain.dropPointers(position(windowFirst), position(windowEnd), window);
  }

  /** Points the cursor at the raw bytes of the step's frame. */
  void load(int step, boolean certain, ValueInput raw) throws IOException {
    Input.Range range = fetch(step, certain);
    if (range != null) {
      input.read(range.position(), range.into(), range.offset(), range.length());
      fetched();
    }
    int group = plan[step];
    if (group < cursorGroup) {
      cursorGroup = windowFirst;
      cursor = 0;
    }
    for (; cursorGroup < group; cursorGroup++) {
      cursor += lengthAtCursor();
    }
    storedLength = lengthAtCursor();
    byte[] bytes = window.array();
    OwnFrames frames = own(group);
    if (frames != null && Bytes.crc32c(bytes, cursor, storedLength) != frames.crcs()[group]) {
      throw CorruptFileException.checksum(input, position(group), "the frame that starts here");
    }
    int start = cursor + headerLength();
    packed = framed && Bytes.getInt(bytes, cursor + Integer.BYTES) != 0;
    if (packed) {
      unpack(group, start, storedLength - headerLength(), Bytes.getInt(bytes, cursor), raw);
    } else {
      raw.reset(bytes, start, cursor + storedLength);
    }
  }

  private int headerLength() {
    return framed ? 2 * Integer.BYTES : Integer.BYTES;
  }

  private int lengthAtCursor() throws CorruptFileException {
    OwnFrames frames = own(cursorGroup);
    int packedLength = framed ? Bytes.getInt(window.array(), cursor + Integer.BYTES) : 0;
    long length =
        frames != null
            ? frames.lengths()[cursorGroup]
            : headerLength()
                + (long) (packedLength != 0 ? packedLength : Bytes.getInt(window.array(), cursor));
    if (length < headerLength() || length > window.size() - cursor) {
      throw new CorruptFileException(
          input, position(cursorGroup), "the frame that starts here runs past the next");
    }
    return (int) length;
  }

  private void unpack(int group, int start, int length, int rawLength, ValueInput raw)
      throws FormatException {
    if (rawLength < 0 || rawLength > (long) MAX_RATIO * length) {
      throw new CorruptFileException(
          input, position(group), "a frame of " + length + " bytes cannot unpack to " + rawLength);
    } else if (rawLength > Limits.BLOCK_BYTES) {
      throw MalformedException.tooLarge(
              0, "a frame of " + rawLength + " bytes,", Limits.BLOCK_BYTES)
          .at(input, position(group));
    }
    unpacked = Bytes.atLeast(unpacked, rawLength);
    if (!Lz4.unpack(window.array(), start, length, unpacked, rawLength)) {
      throw new CorruptFileException(
          input, position(group), "the frame that starts here is not valid LZ4");
    }
    raw.reset(unpacked, 0, rawLength);
  }

  /** Of the frame last loaded. */
  int storedLength() {
    return storedLength;
  }

  boolean isPacked() {
    return packed;
  }
}
