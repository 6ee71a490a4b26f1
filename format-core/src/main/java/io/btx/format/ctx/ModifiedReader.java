package io.btx.format.ctx;

import io.btx.format.codec.TagProfiler;
import io.btx.format.codec.ValueDecoder;
import io.btx.format.io.MalformedException;
import io.btx.format.io.ValueMismatchException;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.SegmentReader;
import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Merges a table's modify area into its stored rows, in order. */
final class ModifiedReader implements SegmentReader {
  private final StoredTable table;
  private final ModifyArea area;
  private final SegmentReader stored;
  private final List<ColumnRequest> requests;
  private final List<String> names;
  private final int[] plan;
  private final List<ValueDecoder> decoders;
  private final Vector[] merged;
  private final Vector[] views;
  private final Selection storedSelection = new Selection();

  /** For each row of the batch, its stored row, or the complement of its entry. */
  private int[] origins = new int[0];

  /** The same with 0 for entries, to gather stored values by. */
  private int[] gathered = new int[0];

  private int group;
  private int storedRows;
  private int rows;
  private boolean touched;

  ModifiedReader(
      StoredTable table,
      ModifyArea area,
      SegmentReader stored,
      List<ColumnRequest> requests,
      List<String> names,
      int[] plan) {
    this.table = table;
    this.area = area;
    this.stored = stored;
    this.requests = requests;
    this.names = names;
    this.plan = plan;
    decoders =
        requests.stream()
            .map(
                request ->
                    ValueDecoder.of(request.type(), table.decoder(-1, request.type()).decoding()))
            .toList();
    merged = requests.stream().map(request -> new Vector(request.type())).toArray(Vector[]::new);
    views = requests.stream().map(request -> new Vector(request.type())).toArray(Vector[]::new);
  }

  @Override
  public int first(int step) throws IOException {
    group = plan[step];
    storedRows = stored.first(step);
    int entry = area.firstEntry(table, group);
    int end = area.firstEntry(table, group + 1);
    touched = entry < end;
    if (!touched) {
      return storedRows;
    }
    if (origins.length < storedRows + end - entry) {
      origins = new int[storedRows + end - entry];
      gathered = new int[origins.length];
    }
    rows = 0;
    for (int row = 0; row <= storedRows; row++) {
      boolean hidden = row == storedRows;
      for (;
          entry < end && (row == storedRows || area.row(entry) == table.firstRow(group) + row);
          entry++) {
        hidden |= area.hidesRow(entry);
        if (area.hasValues(entry)) {
          gathered[rows] = 0;
          origins[rows++] = ~entry;
        }
      }
      if (!hidden) {
        gathered[rows] = row;
        origins[rows++] = row;
      }
    }
    return rows;
  }

  @Override
  public void prefetch(int[] columns) throws IOException {
    if (storedRows > 0) {
      stored.prefetch(columns);
    }
  }

  @Override
  public Vector column(int column, Selection selection) throws IOException {
    if (!touched) {
      return stored.column(column, selection);
    }
    int[] wanted = storedSelection.selectAll(storedRows).narrowing();
    int count = 0;
    for (int i = 0; i < selection.count(); i++) {
      int origin = origins[selection.rows()[i]];
      if (origin >= 0) {
        wanted[count++] = origin;
      }
    }
    storedSelection.narrow(count);
    Vector out = merged[column];
    out.reset(rows);
    if (count > 0) {
      copyStored(stored.column(column, storedSelection), views[column], selection, out);
    }
    try {
      for (int i = 0; i < selection.count(); i++) {
        int row = selection.rows()[i];
        if (origins[row] < 0) {
          decoders
              .get(column)
              .read(
                  area.values(),
                  area.position(~origins[row], requests.get(column).column()),
                  out,
                  row);
        }
      }
    } catch (MalformedException e) {
      throw e.in(table.input(), table.table().modifications().first());
    } catch (UnfitValueException e) {
      throw ValueMismatchException.reading(
          table.input(), names.get(column), area.row(~origins[e.row()]) + 1, 0, e.reason());
    }
    return out;
  }

  private void copyStored(Vector source, Vector view, Selection selection, Vector out) {
    view.view(source, gathered, rows);
    boolean plain = !view.type().isBytes() && !view.type().kind().isNested() && !view.hasNulls();
    if (plain) {
      System.arraycopy(view.values(), 0, out.values(), 0, rows);
      return;
    }
    for (int i = 0; i < selection.count(); i++) {
      int row = selection.rows()[i];
      if (origins[row] >= 0) {
        out.copy(row, view, row);
      }
    }
  }

  @Override
  public void observe(int column, TypeProfile profile) throws IOException {
    if (storedRows > 0) {
      stored.observe(column, profile);
    }
    if (touched) {
      int[] positions =
          Arrays.stream(origins, 0, rows)
              .filter(origin -> origin < 0)
              .map(origin -> area.position(~origin, requests.get(column).column()))
              .toArray();
      try {
        TagProfiler.observe(area.values(), positions, 0, positions.length, profile);
      } catch (MalformedException e) {
        throw e.in(table.input(), table.table().modifications().first());
      }
    }
  }

  @Override
  public void measure(int column, Map<String, Long> bytesByEncoding) throws IOException {
    if (storedRows > 0) {
      stored.measure(column, bytesByEncoding);
    }
  }
}
