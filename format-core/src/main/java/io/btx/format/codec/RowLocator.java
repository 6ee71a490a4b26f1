package io.btx.format.codec;

import io.btx.format.io.MalformedException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds where the fields of consecutive rows start, without decoding any. Decoders then work on one
 * column at a time, and on only the rows that are wanted.
 */
public final class RowLocator {
  /** Rows can be located in this many independent stretches at once. */
  public static final int LANES = 4;

  private final int fields;

  /** For each field, its column of the positions. Those that are not wanted share the first. */
  private final int[] columns;

  private final int[] bases;
  private final int columnCount;
  private int[] positions = new int[0];

  public RowLocator(int fields, IntStream wanted) {
    this.fields = fields;
    columns = new int[fields];
    bases = new int[fields];
    int count = 1;
    for (int field : wanted.distinct().toArray()) {
      columns[field] = count++;
    }
    columnCount = count;
  }

  /** Field {@code f} of row {@code r} starts at entry {@code base(f) + r}. */
  public int[] positions() {
    return positions;
  }

  public int base(int field) {
    return bases[field];
  }

  /** The bytes that a field takes in the rows last located. */
  public long bytes(ValueInput in, int field, int rows) {
    return Arrays.stream(positions, base(field), base(field) + rows)
        .mapToLong(at -> in.endOf(at) - at)
        .sum();
  }

  private void reserve(int rows) {
    // An odd multiple of a cache line, so that the columns do not compete for one cache set.
    int stride = (rows + 15) / 16 * 16 | 16;
    if (positions.length < (long) stride * columnCount) {
      positions = new int[Math.multiplyExact(stride, columnCount)];
    }
    for (int field = 0; field < fields; field++) {
      bases[field] = columns[field] * stride;
    }
  }

  /** Locates up to {@code maxRows} whole rows, leaves the cursor after them, and counts them. */
  public int locate(ValueInput in, int maxRows) {
    reserve(maxRows);
    return locate(in, 0, maxRows);
  }

  private int locate(ValueInput in, int firstRow, int endRow) {
    byte[] bytes = in.bytes();
    int[] found = positions;
    int limit = in.limit();
    int rowStart = in.position();
    int row = firstRow;
    try {
      for (; row < endRow && rowStart < limit; row++) {
        int at = rowStart;
        for (int base : bases) {
          found[base + row] = at;
          at = nextAlone(in, bytes, at);
          if (at > limit) {
            throw MalformedException.incomplete(at);
          }
        }
        rowStart = at;
      }
    } catch (MalformedException e) {
      if (!e.isIncomplete()) {
        throw e;
      }
    }
    in.seek(rowStart);
    return row;
  }

  /** With one stretch, the delay from field to field counts, and that is shortest with branches. */
  private static int nextAlone(ValueInput in, byte[] bytes, int at) {
    int tag = bytes[at] & 0xFF;
    int length = Tag.LENGTHS[tag];
    if (length != 0) {
      return at + length;
    }
    return tag == Tag.DECIMAL ? at + 3 + (bytes[at + 2] & 0xFF) : next(in, bytes, at);
  }

  private static int next(ValueInput in, byte[] bytes, int at) {
    int length = Tag.quickLength(bytes, at);
    return length >= 0 ? at + length : in.endOf(at);
  }

  /**
   * Locates exactly {@code rows} rows of checksummed bytes, given where each lane's first row
   * starts. Each field's place depends on the one before, so one stretch alone would leave the
   * processor waiting on loads.
   *
   * @param laneStarts offsets from the cursor of the rows numbered {@code lane * (rows / LANES)}
   */
  public void locateLanes(ValueInput in, int rows, int[] laneStarts) {
    reserve(rows);
    byte[] bytes = in.bytes();
    int[] found = positions;
    int perLane = rows / LANES;
    int a = in.position() + laneStarts[0];
    int b = in.position() + laneStarts[1];
    int c = in.position() + laneStarts[2];
    int d = in.position() + laneStarts[3];
    for (int row = 0; row < perLane; row++) {
      for (int base : bases) {
        if (base != 0) {
          int slot = base + row;
          found[slot] = a;
          found[slot + perLane] = b;
          found[slot + 2 * perLane] = c;
          found[slot + 3 * perLane] = d;
        }
        a = next(in, bytes, a);
        b = next(in, bytes, b);
        c = next(in, bytes, c);
        d = next(in, bytes, d);
      }
    }
    in.seek(d);
    if (locate(in, LANES * perLane, rows) != rows) {
      throw MalformedException.incomplete(in.position());
    }
  }
}
