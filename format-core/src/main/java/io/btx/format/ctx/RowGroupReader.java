package io.btx.format.ctx;

import static java.util.Objects.requireNonNull;

import io.btx.format.codec.ColumnDecoder;
import io.btx.format.codec.Dialect;
import io.btx.format.codec.RowLocator;
import io.btx.format.codec.TagProfiler;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.MalformedException;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.SegmentReader;
import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads the row groups of a row-stored table. */
final class RowGroupReader implements SegmentReader {
  private final StoredTable table;
  private final List<ColumnRequest> requests;
  private final int[] plan;
  private final FrameSource source;
  private final ValueInput in;
  private final RowLocator locator;
  private final List<ColumnDecoder> decoders;

  /** A row starts with its own number, and in an attached table with its parent's. */
  private final int leadingFields;

  private int group;

  RowGroupReader(StoredTable table, List<ColumnRequest> requests, int[] plan) throws IOException {
    this.table = table;
    this.requests = requests;
    this.plan = plan;
    source =
        new FrameSource(
            table.input(),
            table.chain(table.table().rowData()),
            table.rowFrames(),
            null,
            false,
            plan,
            table.options().bufferBytes());
    in = new ValueInput(Dialect.row(requireNonNull(table.header().dialect().structs())));
    leadingFields = table.table().equals(table.header().base()) ? 1 : 2;
    locator =
        new RowLocator(
            leadingFields + table.table().columns().size(),
            IntStream.range(0, requests.size()).map(this::field));
    decoders = requests.stream().map(request -> table.decoder(-1, request.type())).toList();
  }

  @Override
  public int first(int step) throws IOException {
    group = plan[step];
    int rows = table.rows(group);
    if (rows > 0 && !requests.isEmpty()) {
      source.load(step, true, in);
      try {
        if ((long) rows * (leadingFields + table.table().columns().size()) > in.remaining()
            || locator.locate(in, rows) != rows) {
          throw MalformedException.corrupt(
              0, "the frame that starts here holds fewer than its " + rows + " rows");
        }
      } catch (MalformedException e) {
        throw e.at(table.input(), source.position(group));
      }
    }
    return rows;
  }

  private int field(int column) {
    return leadingFields + requests.get(column).column();
  }

  @Override
  public Vector column(int column, Selection selection) throws IOException {
    try {
      return decoders
          .get(column)
          .decode(in, locator.positions(), locator.base(field(column)), selection);
    } catch (MalformedException e) {
      throw e.at(table.input(), source.position(group));
    } catch (UnfitValueException e) {
      throw table.unfit(
          table.table().columns().get(Math.max(0, requests.get(column).column())).name(), group, e);
    }
  }

  @Override
  public void observe(int column, TypeProfile profile) throws IOException {
    try {
      TagProfiler.observe(
          in, locator.positions(), locator.base(field(column)), table.rows(group), profile);
    } catch (MalformedException e) {
      throw e.at(table.input(), source.position(group));
    }
  }

  @Override
  public void measure(int column, Map<String, Long> bytesByEncoding) {
    bytesByEncoding.merge("tagged", locator.bytes(in, field(column), table.rows(group)), Long::sum);
  }
}
