package io.btx.format.query;

import io.btx.format.table.Segment;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;

/** The state of one aggregate function for every group. */
abstract class Accumulator {
  /** The selected rows of a batch and the group of each; {@code single} if that is always 0. */
  record Rows(Batch batch, long number, int[] groups, boolean single) {
    int count() {
      return batch.selection().count();
    }
  }

  /** Starts again with no groups. */
  abstract void clear();

  /** Makes room for this many groups. */
  abstract void grow(int groups);

  abstract void add(Rows rows) throws IOException;

  /** Whether {@link #add(Bounds, Segment, int)} can stand for reading the segment. */
  boolean isAnsweredBy(Bounds bounds, Segment segment) throws IOException {
    return false;
  }

  void add(Bounds bounds, Segment segment, int group) throws IOException {
    throw new IllegalStateException("Statistics do not answer " + this);
  }

  /** A row for each group, given how many rows each has had. */
  abstract Vector result(long[] groupRows, int groups);

  /** Memory that does not go with the number of groups. */
  long variableBytes() {
    return 0;
  }

  static long[] grown(long[] array, int length) {
    return array.length >= length
        ? array
        : Arrays.copyOf(array, Math.max(length, 2 * array.length));
  }
}
