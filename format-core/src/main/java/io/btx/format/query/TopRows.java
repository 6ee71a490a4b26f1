package io.btx.format.query;

import io.btx.format.table.ColumnStatistics;
import io.btx.format.table.Segment;
import io.btx.format.vector.Order;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Keeps the sort keys of the best rows so far, so that a scan passes on only rows that are among
 * them, and skips segments that have none.
 */
final class TopRows {
  private final List<Query.SortKey> order;
  private final Query.SortKey lead;
  private final int limit;
  private final int[] columns;

  /** Rows of {@link #keys}, the worst at the head. */
  private final PriorityQueue<Integer> best;

  private Vector[] keys;

  TopRows(Query query) {
    order = query.order();
    lead = order.get(0);
    limit = query.limit();
    columns = order.stream().mapToInt(Query.SortKey::column).toArray();
    keys =
        Arrays.stream(columns)
            .mapToObj(column -> new Vector(query.columns().field(column).type()))
            .toArray(Vector[]::new);
    best = new PriorityQueue<>((a, b) -> compare(keys, b, keys, a));
  }

  int leadColumn() {
    return lead.column();
  }

  /** Negative if the first row comes first. */
  private static int compare(Query.SortKey key, Vector a, int aRow, Vector b, int bRow) {
    if (a.isNull(aRow) || b.isNull(bRow)) {
      return Boolean.compare(a.isNull(aRow), b.isNull(bRow)) * (key.nullsFirst() ? -1 : 1);
    }
    return Integer.signum(Order.compare(a, aRow, b, bRow)) * (key.descending() ? -1 : 1);
  }

  private int compare(Vector[] a, int aRow, Vector[] b, int bRow) {
    int result = 0;
    for (int i = 0; i < a.length && result == 0; i++) {
      result = compare(order.get(i), a[i], aRow, b[i], bRow);
    }
    return result;
  }

  /** Drops the segments that are all worse than one which alone has enough rows that pass. */
  List<Segment> prune(List<Segment> segments, Predicate filter, Bounds bounds) throws IOException {
    Vector threshold = null;
    int thresholdRow = 0;
    for (Segment segment : segments) {
      ColumnStatistics statistics = bounds.of(lead.column(), segment);
      if (statistics != null
          && segment.rows() >= limit
          && statistics.nulls()[segment.index()] == 0
          && filter.judge(bounds, segment) == Verdict.ALL) {
        Vector worst = lead.descending() ? statistics.min() : statistics.max();
        if (!worst.isNull(segment.index())
            && (threshold == null
                || compare(lead, worst, segment.index(), threshold, thresholdRow) < 0)) {
          threshold = worst;
          thresholdRow = segment.index();
        }
      }
    }
    List<Segment> kept = new ArrayList<>();
    for (Segment segment : segments) {
      if (threshold == null || compareBest(bounds, segment, threshold, thresholdRow) <= 0) {
        kept.add(segment);
      }
    }
    return kept;
  }

  /** Compares the best leading key that the segment may have with a value. */
  private int compareBest(Bounds bounds, Segment segment, Vector value, int row)
      throws IOException {
    ColumnStatistics statistics = bounds.of(lead.column(), segment);
    if (statistics == null || (lead.nullsFirst() && statistics.nulls()[segment.index()] != 0)) {
      return lead.nullsFirst() && value.isNull(row) ? 0 : -1;
    }
    Vector bound = lead.descending() ? statistics.max() : statistics.min();
    return bound.isNull(segment.index()) ? -1 : compare(lead, bound, segment.index(), value, row);
  }

  boolean canSkip(Bounds bounds, Segment segment) throws IOException {
    // A tie on the only key cannot displace a row.
    return best.size() == limit
        && compareBest(bounds, segment, keys[0], best.element()) > (order.size() == 1 ? -1 : 0);
  }

  /** Narrows the batch to the rows that are now among the best. */
  void filter(Batch batch) throws IOException {
    Selection selection = batch.selection();
    if (best.size() == limit && !keys[0].isNull(best.element())) {
      Vector worst = new Vector(keys[0].type());
      worst.copy(worst.grow(1), keys[0], best.element());
      Predicate contends =
          Predicate.compare(
              lead.column(),
              lead.descending() ? Comparison.GREATER_OR_EQUAL : Comparison.LESS_OR_EQUAL,
              worst);
      Vector column = batch.column(lead.column());
      boolean nullsContend =
          lead.nullsFirst() && (column.dictionary() != null || column.hasNulls());
      (nullsContend
              ? Predicate.or(List.of(contends, Predicate.isNull(lead.column(), false)))
              : contends)
          .filter(batch, selection);
    }
    if (selection.count() > 0) {
      admit(batch, selection);
    }
  }

  private void admit(Batch batch, Selection selection) throws IOException {
    Vector[] offered = new Vector[columns.length];
    for (int i = 0; i < offered.length; i++) {
      offered[i] = batch.compact(columns[i]);
    }
    int firstNew = keys[0].size();
    int[] origins = new int[selection.count()];
    for (int i = 0; i < origins.length; i++) {
      if (best.size() == limit) {
        if (compare(offered, i, keys, best.element()) >= 0) {
          continue;
        }
        best.remove();
      }
      origins[keys[0].size() - firstNew] = selection.rows()[i];
      best.add(append(keys, offered, i));
    }
    byte[] among = new byte[selection.total()];
    best.stream().filter(row -> row >= firstNew).forEach(row -> among[origins[row - firstNew]] = 1);
    selection.keep(among, true);
    if (keys[0].size() > 4L * limit) {
      dropDisplacedKeys();
    }
  }

  private static int append(Vector[] to, Vector[] from, int row) {
    for (int i = 0; i < to.length; i++) {
      to[i].copy(to[i].grow(1), from[i], row);
    }
    return to[0].size() - 1;
  }

  private void dropDisplacedKeys() {
    Vector[] old = keys;
    List<Integer> rows = List.copyOf(best);
    best.clear();
    keys = Arrays.stream(old).map(key -> new Vector(key.type())).toArray(Vector[]::new);
    rows.forEach(row -> best.add(append(keys, old, row)));
  }
}
