package io.btx.format.query;

import io.btx.format.io.Bytes;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.stream.IntStream;

/** A string, binary or wide decimal that is one of a list. */
final class BytesSet extends ValueTest {
  private final BytesLiterals literals;

  /** A hash table of one more than each literal's index. */
  private final int[] slots;

  BytesSet(int column, Vector values, boolean negated) {
    super(column, negated);
    literals = BytesLiterals.of(values);
    slots = new int[Integer.highestOneBit(literals.size() + 1) * 8];
    for (int i = 0; i < literals.size(); i++) {
      slots[slot(literals.bytes(), literals.spans()[i])] = i + 1;
    }
  }

  private int slot(byte[] bytes, long span) {
    int slot =
        (int) Bytes.hash(bytes, Vector.start(span), Vector.length(span)) & (slots.length - 1);
    while (slots[slot] != 0 && !literals.matches(slots[slot] - 1, bytes, span)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  @Override
  int select(Vector flat, int[] rows, int count, int[] kept) {
    byte[] bytes = flat.bytes();
    long[] spans = flat.values();
    // For a single literal, its first bytes rule out nearly every row with a branch that is
    // predictable.
    boolean single = literals.size() == 1;
    int headLength = single ? Vector.length(literals.spans()[0]) : 0;
    long head =
        single
            ? Bytes.prefixLe(literals.bytes(), Vector.start(literals.spans()[0]), headLength)
            : 0;
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      long span = spans[row];
      boolean found =
          single
              ? Bytes.prefixLe(bytes, Vector.start(span), headLength) == head
                  && literals.matches(0, bytes, span)
              : slots[slot(bytes, span)] != 0;
      if (found != negated) {
        kept[size++] = row;
      }
    }
    return size;
  }

  @Override
  Verdict judgeValues(ColumnStatistics statistics, int segment) throws IOException {
    int first = statistics.min().isNull(segment) ? 0 : countBelow(statistics.min(), segment, 0);
    int end =
        statistics.max().isNull(segment)
            ? literals.size()
            : countBelow(statistics.max(), segment, -1);
    if (first >= end) {
      return Verdict.NONE;
    } else if (statistics.isConstant(segment)) {
      return Verdict.ALL;
    }
    return negated
            || end - first > NumberSet.MAX_BLOOM_PROBES
            || statistics
                .membership()
                .mayHoldAny(
                    segment, IntStream.range(first, end).mapToLong(literals::hash).toArray())
        ? Verdict.SOME
        : Verdict.NONE;
  }

  /** How many literals the bound exceeds; with a margin of -1, also those that it equals. */
  private int countBelow(Vector bound, int row, int margin) {
    int low = 0;
    int high = literals.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (literals.compare(bound, row, middle) > margin) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  int cost() {
    return 3;
  }
}
