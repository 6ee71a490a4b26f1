package io.btx.format.table;

import io.btx.format.type.Type;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;

/**
 * One column's bounds in SQL's order, with a row for each segment.
 *
 * @param nulls how many rows are null, or -1 if that is not known
 * @param min no value is less; null if nothing is known
 * @param max no value is greater; null if nothing is known
 * @param exact whether the two bounds are values of the segment
 */
public record ColumnStatistics(
    int[] nulls, Vector min, Vector max, boolean[] exact, Membership membership) {
  /** Asks a segment's Bloom filter, if it has one. */
  public interface Membership {
    Membership UNKNOWN = (segment, hashes) -> true;

    /** False proves that the segment has no value with any of these {@link Order#hash hashes}. */
    boolean mayHoldAny(int segment, long[] hashes) throws IOException;
  }

  /** Statistics that say nothing yet. */
  public static ColumnStatistics unknown(Type type, int segments, Membership membership) {
    int[] nulls = new int[segments];
    Arrays.fill(nulls, -1);
    Vector min = new Vector(type);
    Vector max = new Vector(type);
    min.reset(segments);
    max.reset(segments);
    return new ColumnStatistics(nulls, min, max, new boolean[segments], membership);
  }

  /** Whether the segment's values that are not null are all equal, and there are some. */
  public boolean isConstant(int segment) {
    return exact[segment] && Order.compare(min, segment, max, segment) == 0;
  }

  /** Whether there is a row for this segment. */
  public boolean covers(Segment segment) {
    return segment.index() < nulls.length;
  }
}
