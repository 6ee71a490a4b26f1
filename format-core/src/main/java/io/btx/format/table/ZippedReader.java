package io.btx.format.table;

import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads column files in step. Their batches differ in size, so each of ours is a slice of theirs.
 */
final class ZippedReader implements SegmentReader {
  /** One file, and how far its current batch has been used. */
  static final class Part {
    private final TableFile file;
    private final SegmentReader reader;
    private final int[] columns;
    private final int[] firstSteps;
    private final @Nullable Vector[] decoded;
    private int step;
    private int endStep;
    private boolean started;
    private int used;
    private int rows;

    Part(TableFile file, SegmentReader reader, int[] columns, int[] firstSteps) {
      this.file = file;
      this.reader = reader;
      this.columns = columns;
      this.firstSteps = firstSteps;
      decoded = new Vector[columns.length];
    }

    private void start(int zippedStep) {
      step = firstSteps[zippedStep];
      endStep = firstSteps[zippedStep + 1];
      started = false;
      used = 0;
      rows = 0;
    }

    /** The unused rows, after moving to the next batch if there are none; 0 at the end. */
    private int available() throws IOException {
      while (used == rows && step < endStep) {
        int next = started ? reader.next() : reader.first(step);
        started = next >= 0;
        step += started ? 0 : 1;
        used = 0;
        rows = Math.max(0, next);
        Arrays.fill(decoded, null);
      }
      return rows - used;
    }
  }

  private final List<Part> parts;
  private final Part[] owners;
  private final int[] places;
  private final Vector[] slices;
  private final Selection all = new Selection();
  private int rows;

  ZippedReader(List<Part> parts, List<ColumnRequest> requests) {
    this.parts = parts;
    owners = new Part[requests.size()];
    places = new int[requests.size()];
    slices = requests.stream().map(request -> new Vector(request.type())).toArray(Vector[]::new);
    for (Part part : parts) {
      for (int place = 0; place < part.columns.length; place++) {
        owners[part.columns[place]] = part;
        places[part.columns[place]] = place;
      }
    }
  }

  @Override
  public int first(int step) throws IOException {
    parts.forEach(part -> part.start(step));
    rows = 0;
    return Math.max(0, next());
  }

  @Override
  public int next() throws IOException {
    int consumed = rows;
    rows = Integer.MAX_VALUE;
    for (Part part : parts) {
      part.used += consumed;
      rows = Math.min(rows, part.available());
      if ((part.available() == 0) != (parts.get(0).available() == 0)) {
        throw ZippedFile.unequal(part.file, parts.get(0).file);
      }
    }
    return rows == 0 ? -1 : rows;
  }

  @Override
  public Vector column(int column, Selection selection) throws IOException {
    Part part = owners[column];
    Vector whole = part.decoded[places[column]];
    if (whole == null) {
      whole = part.reader.column(places[column], all.selectAll(part.rows));
      part.decoded[places[column]] = whole;
    }
    if (rows == part.rows) {
      return whole;
    }
    slices[column].view(whole, IntStream.range(part.used, part.used + rows).toArray(), rows);
    return slices[column];
  }

  @Override
  public void observe(int column, TypeProfile profile) throws IOException {
    if (owners[column].used == 0) {
      owners[column].reader.observe(places[column], profile);
    }
  }

  @Override
  public void measure(int column, Map<String, Long> bytesByEncoding) throws IOException {
    if (owners[column].used == 0) {
      owners[column].reader.measure(places[column], bytesByEncoding);
    }
  }
}
