package io.btx.format.meta;

import io.btx.format.codec.Scalars;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.type.Type;
import io.btx.format.vector.Extremes;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column's null count, bounds and Bloom filter for each segment, as tagged values. */
final class StatisticsCodec {
  /** Longer strings and binaries are cut to bounds of this length. */
  private static final int BOUND_BYTES = 32;

  private StatisticsCodec() {}

  /** Finds a Bloom filter's bytes. */
  interface Blobs {
    ValueInput load(Blob blob) throws IOException;
  }

  static void write(Vector vector, Extremes extremes, @Nullable Blob bloomFilter, ByteSink out) {
    Scalars.putInt(extremes.nulls(), out);
    if (bloomFilter != null) {
      bloomFilter.write(out);
    }
    if (extremes.minRow() < 0) {
      return;
    }
    long min = vector.values()[extremes.minRow()];
    long max = vector.values()[extremes.maxRow()];
    if (vector.type().isBytes()) {
      writeBytes(vector.bytes(), min, out);
      writeBytes(vector.bytes(), max, out);
    } else {
      Scalars.putLong(min, out);
      Scalars.putLong(max - min, out);
    }
  }

  /** A length one above the limit marks a value that was cut. */
  private static void writeBytes(byte[] bytes, long span, ByteSink out) {
    out.putByte(Math.min(Vector.length(span), BOUND_BYTES + 1));
    out.put(bytes, Vector.start(span), Math.min(Vector.length(span), BOUND_BYTES));
  }

  static ColumnStatistics read(
      ValueInput in, Type type, int[] segmentRows, boolean bloomFilters, Blobs blobs) {
    Blob[] filters = new Blob[segmentRows.length];
    ColumnStatistics.Membership membership =
        (segment, hashes) -> {
          ValueInput filter = blobs.load(filters[segment]);
          return Arrays.stream(hashes).anyMatch(hash -> BloomFilter.mayHold(filter, hash));
        };
    ColumnStatistics statistics =
        ColumnStatistics.unknown(
            type,
            segmentRows.length,
            bloomFilters ? membership : ColumnStatistics.Membership.UNKNOWN);
    for (int segment = 0; segment < segmentRows.length; segment++) {
      int nulls = in.readInt(segmentRows[segment], "a count of nulls");
      statistics.nulls()[segment] = nulls;
      filters[segment] = bloomFilters ? Blob.read(in) : Blob.EMPTY;
      if (nulls == segmentRows[segment] || type.kind().isNested()) {
        statistics.min().setNull(segment);
        statistics.max().setNull(segment);
      } else if (type.isBytes()) {
        boolean wholeMin = readBytes(in, statistics.min(), segment, false);
        statistics.exact()[segment] = readBytes(in, statistics.max(), segment, true) && wholeMin;
      } else {
        long min = in.readLong();
        statistics.min().setLong(segment, min);
        statistics.max().setLong(segment, min + in.readLong());
        statistics.exact()[segment] = true;
      }
    }
    return statistics;
  }

  private static boolean readBytes(ValueInput in, Vector bound, int segment, boolean upper) {
    int marked = in.rawByte();
    int length = Math.min(marked, BOUND_BYTES);
    int from = in.take(length);
    bound.setBytes(segment, in.bytes(), from, length);
    if (upper && marked > length) {
      // Whatever starts with the prefix is below the prefix with its last byte raised.
      int last = Vector.start(bound.values()[segment]) + length - 1;
      if (++bound.bytes()[last] == 0) {
        bound.setNull(segment);
      }
    }
    return marked == length;
  }
}
