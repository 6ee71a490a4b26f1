package io.btx.format.ctx;

import static java.util.Objects.requireNonNull;

import io.btx.format.io.Input;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.SegmentReader;
import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the row groups of a columnar table. A column costs nothing until it is asked for. */
final class ColumnGroupReader implements SegmentReader {
  /** The read-ahead of all columns together. */
  private static final long TOTAL_BUFFER_BYTES = 128 << 20;

  private final StoredTable table;
  private final List<ColumnRequest> requests;
  private final int[] plan;
  private final @Nullable ColumnFrames[] columns;
  private int step;
  private boolean announced;

  ColumnGroupReader(StoredTable table, List<ColumnRequest> requests, int[] plan) {
    this.table = table;
    this.requests = requests;
    this.plan = plan;
    columns = new ColumnFrames[requests.size()];
  }

  private ColumnFrames frames(int column) throws IOException {
    ColumnFrames frames = columns[column];
    if (frames == null) {
      ColumnRequest request = requests.get(column);
      CtxHeader.Column stored =
          request.column() < 0
              ? requireNonNull(table.table().guide())
              : table.table().columns().get(request.column());
      frames =
          new ColumnFrames(
              table,
              stored,
              request.type(),
              plan,
              Math.min(table.options().bufferBytes(), TOTAL_BUFFER_BYTES / columns.length));
      columns[column] = frames;
    }
    return frames;
  }

  @Override
  public int first(int nextStep) {
    step = nextStep;
    announced = false;
    return table.rows(plan[step]);
  }

  /** The first columns announced for a group are those that no filter can make unnecessary. */
  @Override
  public void prefetch(int[] wanted) throws IOException {
    List<Input.Range> ranges = new ArrayList<>();
    List<FrameSource> waiting = new ArrayList<>();
    for (int column : wanted) {
      FrameSource source = frames(column).source();
      Input.Range range = source.fetch(step, !announced);
      if (range != null) {
        ranges.add(range);
        waiting.add(source);
      }
    }
    announced = true;
    table.input().read(ranges);
    for (FrameSource source : waiting) {
      source.fetched();
    }
  }

  @Override
  public Vector column(int column, Selection selection) throws IOException {
    return frames(column).decode(step, selection);
  }

  @Override
  public void observe(int column, TypeProfile profile) throws IOException {
    frames(column).observe(step, table.rows(plan[step]), profile);
  }

  @Override
  public void measure(int column, Map<String, Long> bytesByEncoding) throws IOException {
    frames(column).measure(step, bytesByEncoding);
  }
}
