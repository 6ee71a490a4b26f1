package io.btx.format.btx;

import io.btx.format.codec.ColumnDecoder;
import io.btx.format.codec.Dialect;
import io.btx.format.codec.RowLocator;
import io.btx.format.codec.TagProfiler;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.Bytes;
import io.btx.format.io.CorruptFileException;
import io.btx.format.io.MalformedException;
import io.btx.format.io.ReadWindow;
import io.btx.format.io.ValueMismatchException;
import io.btx.format.meta.FileMetadata;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.SegmentReader;
import io.btx.format.type.Limits;
import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads btx rows. A segment of ours is one batch, checked before any of it is used. esProc's
 * segments can be of any size, so they are streamed.
 */
final class BtxReader implements SegmentReader {
  private static final int BATCH_ROWS = 2048;
  private static final int BATCH_VALUES = 1 << 19;

  private final BtxFile file;
  private final List<ColumnRequest> requests;
  private final List<Stretch> plan;
  private final @Nullable FileMetadata metadata;
  private final int[] timeColumns;
  private final int fields;
  private final ReadWindow window;
  private final RowLocator locator;
  private final ValueInput in = new ValueInput(Dialect.PLAIN);
  private final @Nullable ColumnDecoder[] ownDecoders;
  private final @Nullable ColumnDecoder[] foreignDecoders;

  /** For each step, where the unbroken run of planned segments that it belongs to ends. */
  private final long[] horizons;

  private Stretch stretch = new Stretch(0, 0, 0, 0, null);
  private long horizon;
  private long position;
  private long rowsBefore;
  private int rows;

  BtxReader(BtxFile file, List<ColumnRequest> requests, List<Stretch> plan) {
    this.file = file;
    this.requests = requests;
    this.plan = plan;
    metadata = file.layout().metadata();
    timeColumns = metadata == null ? new int[0] : OwnSegment.timeColumns(metadata.schema());
    fields = file.columns().size();
    window = new ReadWindow(file.input(), file.options().bufferBytes());
    locator = new RowLocator(fields, requests.stream().mapToInt(ColumnRequest::column));
    ownDecoders = new ColumnDecoder[requests.size()];
    foreignDecoders = new ColumnDecoder[requests.size()];
    horizons = new long[plan.size()];
    for (int i = plan.size() - 1; i >= 0; i--) {
      boolean runs = i + 1 < plan.size() && plan.get(i + 1).start() == plan.get(i).end();
      horizons[i] = runs ? horizons[i + 1] : plan.get(i).end();
    }
  }

  @Override
  public int first(int step) throws IOException {
    stretch = plan.get(step);
    horizon = horizons[step];
    position = stretch.start();
    rowsBefore = 0;
    rows = 0;
    OwnSegment own = stretch.own();
    if (own == null) {
      return Math.max(0, next());
    }
    rows = (int) stretch.rows();
    position = stretch.end();
    if (!requests.isEmpty()) {
      load(own);
    }
    return rows;
  }

  private void load(OwnSegment own) throws IOException {
    int at = window.require(stretch.start(), own.length(), horizon);
    if (Bytes.crc32c(window.bytes(), at, own.length()) != own.crc()) {
      throw CorruptFileException.checksum(
          file.input(), stretch.start(), "the segment that starts here");
    }
    try {
      locator.locateLanes(in.reset(window.bytes(), at, at + own.length()), rows, own.lanes());
    } catch (MalformedException e) {
      throw e.in(file.input(), window.start());
    }
  }

  @Override
  public int next() throws IOException {
    rowsBefore += rows;
    rows = 0;
    if (position == stretch.end()) {
      requireRowCount();
      return -1;
    }
    long left = stretch.end() - position;
    for (long needed = 1; ; ) {
      int at = window.require(position, (int) needed, horizon);
      int available = (int) Math.min(left, window.end() - position);
      try {
        rows =
            locator.locate(
                in.reset(window.bytes(), at, at + available),
                Math.max(1, Math.min(BATCH_ROWS, BATCH_VALUES / fields)));
        if (rows > 0) {
          position += in.position() - at;
          return rows;
        } else if (available == left) {
          throw MalformedException.corrupt(at, "the row that starts here is cut short");
        } else if (available >= Limits.BLOCK_BYTES) {
          throw MalformedException.tooLarge(at, "a row with a size in bytes", Limits.BLOCK_BYTES);
        }
      } catch (MalformedException e) {
        throw e.in(file.input(), window.start());
      }
      needed = Math.min(Math.min(left, Limits.BLOCK_BYTES), 2L * available);
    }
  }

  private void requireRowCount() throws CorruptFileException {
    BtxHeader header = file.header();
    // After an append to a streamed file, the header counts only the appended rows.
    boolean lacksRows = header.kind() == BtxHeader.NORMAL && rowsBefore < header.total();
    if (lacksRows || (stretch.rows() >= 0 && rowsBefore != stretch.rows())) {
      throw new CorruptFileException(
          file.input(),
          stretch.end(),
          "the header promises "
              + (lacksRows ? header.total() : stretch.rows())
              + " rows from offset "
              + stretch.start()
              + " to here, but there are "
              + rowsBefore
              + ": the file is cut short or damaged");
    }
  }

  @Override
  public Vector column(int column, Selection selection) throws IOException {
    int field = requests.get(column).column();
    ColumnDecoder decoder = decoder(column);
    try {
      return decoder.finish(
          decoder.decode(in, locator.positions(), locator.base(field), selection),
          selection,
          digits(field));
    } catch (MalformedException e) {
      throw e.in(file.input(), window.start());
    } catch (UnfitValueException e) {
      long row = stretch.firstRow() < 0 ? 0 : stretch.firstRow() + rowsBefore + e.row() + 1;
      throw ValueMismatchException.reading(
          file.input(),
          file.columns().get(field).name(),
          row,
          window.start() + locator.positions()[e.row()],
          e.reason());
    }
  }

  private ColumnDecoder decoder(int column) {
    FileMetadata own = stretch.own() == null ? null : metadata;
    @Nullable ColumnDecoder[] decoders = own == null ? foreignDecoders : ownDecoders;
    ColumnDecoder decoder = decoders[column];
    if (decoder == null) {
      ColumnRequest request = requests.get(column);
      decoder =
          FileMetadata.decoder(
              metadata, own == null ? -1 : request.column(), request.type(), file.options());
      decoders[column] = decoder;
    }
    return decoder;
  }

  private @Nullable ValueInput digits(int field) throws IOException {
    OwnSegment own = stretch.own();
    int index = Arrays.binarySearch(timeColumns, field);
    return own == null || metadata == null || index < 0 || own.digits()[index].length() == 0
        ? null
        : metadata.load(own.digits()[index]);
  }

  @Override
  public void observe(int column, TypeProfile profile) throws IOException {
    try {
      TagProfiler.observe(
          in, locator.positions(), locator.base(requests.get(column).column()), rows, profile);
    } catch (MalformedException e) {
      throw e.in(file.input(), window.start());
    }
  }

  @Override
  public void measure(int column, Map<String, Long> bytesByEncoding) {
    bytesByEncoding.merge(
        "tagged", locator.bytes(in, requests.get(column).column(), rows), Long::sum);
  }
}
