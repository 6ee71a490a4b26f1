package io.btx.format.query;

import io.btx.format.table.Segment;
import io.btx.format.table.SegmentReader;
import io.btx.format.table.TableFile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query over segments of one file: prunes them, decodes the filter's columns, and decodes
 * the others only for the rows that pass. Each {@link #next} makes this the next batch.
 */
public final class TableScan implements Batch {
  private final Query query;
  private final FileColumns columns;
  private final ScanCounters counters;
  private final FilterOrder filter;
  private final @Nullable TopRows top;
  private final List<Segment> plan = new ArrayList<>();
  private final SegmentReader reader;
  private final int[] outputs;
  private final Selection selection = new Selection();
  private final @Nullable Vector[] decoded;
  private final @Nullable Vector[] compacted;
  private final Vector[] constants;
  private final Vector[] views;
  private int compactedRows;
  private int step = -1;
  private boolean inSegment;
  private long returned;

  /** A scan of the whole file. */
  public static TableScan of(TableFile file, Query query) throws IOException {
    return new TableScan(file, file.segments(), query, Map.of(), null, new ScanCounters());
  }

  /**
   * A scan of some segments.
   *
   * @param fixed the columns that do not come from the file, each as a vector of one row
   * @param aggregator takes the segments that statistics alone can answer, which are then not read
   */
  public TableScan(
      TableFile file,
      List<Segment> segments,
      Query query,
      Map<Integer, Vector> fixed,
      @Nullable Aggregator aggregator,
      ScanCounters counters)
      throws IOException {
    this.query = query;
    this.counters = counters;
    columns = new FileColumns(file, query.columns(), fixed);
    filter = new FilterOrder(query);
    top = query.order().isEmpty() || query.limit() <= 0 ? null : new TopRows(query);
    for (Segment segment : prune(segments, query, columns)) {
      if (aggregator == null
          || query.filter().judge(columns, segment) != Verdict.ALL
          || !aggregator.addStatistics(columns, segment)) {
        plan.add(segment);
      }
    }
    counters.segmentsSkipped += segments.size() - plan.size();
    reader = file.reader(columns.requests(), plan);
    outputs = IntStream.range(0, query.outputs()).toArray();
    decoded = new Vector[query.columns().size()];
    compacted = new Vector[decoded.length];
    constants = Vector.of(query.columns());
    views = Vector.of(query.columns());
  }

  /** The file's segments that may hold rows that the query wants. */
  public static List<Segment> prune(TableFile file, Query query, Map<Integer, Vector> fixed)
      throws IOException {
    return prune(file.segments(), query, new FileColumns(file, query.columns(), fixed));
  }

  private static List<Segment> prune(List<Segment> segments, Query query, Bounds bounds)
      throws IOException {
    List<Segment> kept = new ArrayList<>();
    for (Segment segment : segments) {
      if (query.filter().judge(bounds, segment) != Verdict.NONE) {
        kept.add(segment);
      }
    }
    return query.order().isEmpty() || query.limit() <= 0
        ? kept
        : new TopRows(query).prune(kept, query.filter(), bounds);
  }

  /** Moves to the next batch that has rows, and decodes its output columns. */
  public boolean next() throws IOException {
    boolean limited = top == null && query.limit() >= 0;
    while (!limited || returned < query.limit()) {
      int rows = nextStoredBatch();
      if (rows < 0) {
        return false;
      }
      select(rows);
      if (limited) {
        selection.truncate((int) (query.limit() - returned));
      }
      counters.rowsFiltered += rows - selection.count();
      if (selection.count() > 0) {
        returned += selection.count();
        prefetch(outputs);
        for (int column : outputs) {
          column(column);
        }
        return true;
      }
    }
    return false;
  }

  private int nextStoredBatch() throws IOException {
    int rows = inSegment ? reader.next() : -1;
    while (rows < 0 && step + 1 < plan.size()) {
      Segment segment = plan.get(++step);
      if (top != null && top.canSkip(columns, segment)) {
        counters.segmentsSkipped++;
      } else {
        counters.segmentsRead++;
        filter.startSegment(columns, segment);
        rows = reader.first(step);
      }
    }
    inSegment = rows >= 0;
    return rows;
  }

  private void select(int rows) throws IOException {
    selection.selectAll(rows);
    Arrays.fill(decoded, null);
    compactedRows = -1;
    filter.apply(this, this::prefetch);
    if (top != null && selection.count() > 0) {
      prefetch(new int[] {top.leadColumn()});
      top.filter(this);
    }
  }

  private void prefetch(int[] wanted) throws IOException {
    int[] sources = new int[wanted.length];
    int count = 0;
    for (int column : wanted) {
      if (decoded[column] == null && columns.source(column) >= 0) {
        sources[count++] = columns.source(column);
      }
    }
    reader.prefetch(Arrays.copyOf(sources, count));
  }

  @Override
  public Selection selection() {
    return selection;
  }

  @Override
  public Vector column(int column) throws IOException {
    Vector vector = decoded[column];
    if (vector == null) {
      Vector constant = columns.constant(column);
      if (constant == null) {
        vector = reader.column(columns.source(column), selection);
      } else {
        vector = constants[column];
        vector.resetToConstant(constant, selection.total());
      }
      decoded[column] = vector;
    }
    return vector;
  }

  @Override
  public Vector compact(int column) throws IOException {
    // A selection only narrows, so its count tells whether it has changed.
    if (compactedRows != selection.count()) {
      Arrays.fill(compacted, null);
      compactedRows = selection.count();
    }
    Vector vector = compacted[column];
    if (vector == null) {
      vector = column(column).compact(selection, views[column]);
      compacted[column] = vector;
    }
    return vector;
  }
}
