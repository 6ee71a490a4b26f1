package io.btx.format.table;

import io.btx.format.io.CorruptFileException;
import io.btx.format.io.Input;
import io.btx.format.type.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Files that hold different columns of the same rows, as one table. Its segments end at the rows
 * where a segment ends in every file.
 */
public final class ZippedFile implements TableFile {
  private final List<TableFile> files;
  private final List<StoredColumn> columns = new ArrayList<>();

  /** For each column, its file and its place there. */
  private final List<int[]> origins = new ArrayList<>();

  private final List<Segment> segments = new ArrayList<>();

  /** For each segment and one past the last, the index of its first segment in each file. */
  private final List<int[]> edges = new ArrayList<>();

  /**
   * Takes over the files unless it fails. Segment starts are spread over {@code length} offsets.
   */
  public ZippedFile(List<TableFile> files, long length) throws IOException {
    this.files = List.copyOf(files);
    Set<String> names = new HashSet<>();
    for (int file = 0; file < files.size(); file++) {
      for (StoredColumn column : files.get(file).columns()) {
        if (!names.add(Names.fold(column.name(), options().caseSensitive()))) {
          throw new CorruptFileException(
              files.get(file).input(),
              0,
              "another file of the folder has the column `" + column.name() + "` too",
              "If the files hold different rows, read them without columnFiles");
        }
        origins.add(new int[] {file, files.get(file).columns().indexOf(column)});
        columns.add(column);
      }
    }
    List<TableFile> counted = files.stream().filter(file -> file.rows() >= 0).toList();
    for (TableFile file : counted) {
      if (file.rows() != counted.get(0).rows()) {
        throw unequal(file, counted.get(0));
      }
    }
    edges.add(new int[files.size()]);
    if (counted.size() == files.size()) {
      align(length);
    } else {
      segments.add(new Segment(0, 0, -1, false));
      edges.add(files.stream().mapToInt(file -> file.segments().size()).toArray());
    }
  }

  static CorruptFileException unequal(TableFile one, TableFile other) {
    String counts =
        one.rows() < 0 || other.rows() < 0 ? "" : " (" + one.rows() + " and " + other.rows() + ")";
    return new CorruptFileException(
        one.input(),
        one.input().length(),
        "this file and " + other.input().name() + " do not have the same number of rows" + counts,
        "Column files are matched by position, so write them all from the same rows");
  }

  private void align(long length) {
    long total = files.get(0).rows();
    int[] next = new int[files.size()];
    long[] reached = new long[files.size()];
    for (long start = 0; start < total; ) {
      long end = start + 1;
      for (int file = 0, agreeing = 0; agreeing < files.size(); file = (file + 1) % files.size()) {
        while (reached[file] < end) {
          reached[file] += files.get(file).segments().get(next[file]++).rows();
        }
        agreeing = reached[file] == end ? agreeing + 1 : 1;
        end = reached[file];
      }
      segments.add(
          new Segment(
              segments.size(), (long) ((length - 1.0) * start / total), end - start, false));
      edges.add(next.clone());
      start = end;
    }
  }

  @Override
  public Input input() {
    return files.get(0).input();
  }

  @Override
  public ReadOptions options() {
    return files.get(0).options();
  }

  @Override
  public List<StoredColumn> columns() {
    return columns;
  }

  @Override
  public List<Segment> segments() {
    return segments;
  }

  @Override
  public @Nullable ColumnStatistics statistics(ColumnRequest column) {
    return null;
  }

  @Override
  public SegmentReader reader(List<ColumnRequest> requests, List<Segment> plan) throws IOException {
    List<ZippedReader.Part> parts = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      int file = i;
      int[] wanted =
          IntStream.range(0, requests.size())
              .filter(request -> origins.get(requests.get(request).column())[0] == file)
              .toArray();
      List<ColumnRequest> own =
          Arrays.stream(wanted)
              .mapToObj(requests::get)
              .map(request -> new ColumnRequest(origins.get(request.column())[1], request.type()))
              .toList();
      List<Segment> ownPlan = new ArrayList<>();
      int[] firstSteps = new int[plan.size() + 1];
      for (int step = 0; step < plan.size(); step++) {
        int index = plan.get(step).index();
        ownPlan.addAll(
            files.get(file).segments().subList(edges.get(index)[file], edges.get(index + 1)[file]));
        firstSteps[step + 1] = ownPlan.size();
      }
      parts.add(
          new ZippedReader.Part(
              files.get(file), files.get(file).reader(own, ownPlan), wanted, firstSteps));
    }
    return new ZippedReader(parts, requests);
  }

  @Override
  public Description describe() {
    return new Description(
        files.size() + " column files", files.get(0).describe().origin(), List.of(), Map.of());
  }

  @Override
  public void close() throws IOException {
    closeAll(files);
  }

  /** Closes each file, even if another fails to. */
  public static void closeAll(List<TableFile> files) throws IOException {
    IOException failure = null;
    for (TableFile file : files) {
      try {
        file.close();
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
