package io.btx.format.btx;

import io.btx.format.io.Input;
import io.btx.format.meta.FileMetadata;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.table.Description;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.Segment;
import io.btx.format.table.SegmentReader;
import io.btx.format.table.StoredColumn;
import io.btx.format.table.TableFile;
import io.btx.format.type.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An open btx file. */
final class BtxFile implements TableFile {
  private final Input input;
  private final ReadOptions options;
  private final BtxHeader header;
  private final BtxLayout layout;
  private final List<StoredColumn> columns = new ArrayList<>();
  private final List<Segment> segments = new ArrayList<>();

  BtxFile(Input input, ReadOptions options) throws IOException {
    this.input = input;
    this.options = options;
    header = BtxHeader.read(input);
    layout = BtxLayout.of(input, header, options);
    FileMetadata metadata = layout.metadata();
    List<String> names =
        new Names(
                metadata == null ? header.names() : metadata.schema().names(),
                options.caseSensitive())
            .list();
    for (int i = 0; i < names.size(); i++) {
      columns.add(
          new StoredColumn(
              names.get(i),
              metadata == null ? null : metadata.schema().field(i),
              intact() != null));
    }
    for (Stretch stretch : layout.stretches()) {
      segments.add(
          new Segment(
              segments.size(),
              Math.min(stretch.start(), input.length() - 1),
              stretch.rows(),
              stretch.own() != null));
    }
  }

  /** Our metadata, if it still describes every row. */
  private @Nullable FileMetadata intact() {
    return layout.appended() ? null : layout.metadata();
  }

  BtxHeader header() {
    return header;
  }

  BtxLayout layout() {
    return layout;
  }

  @Override
  public Input input() {
    return input;
  }

  @Override
  public ReadOptions options() {
    return options;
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
  public @Nullable ColumnStatistics statistics(ColumnRequest column) throws IOException {
    FileMetadata metadata = intact();
    return metadata == null ? null : metadata.statistics(column.column(), column.type());
  }

  @Override
  public SegmentReader reader(List<ColumnRequest> requests, List<Segment> plan) {
    return new BtxReader(
        this,
        requests,
        plan.stream().map(segment -> layout.stretches().get(segment.index())).toList());
  }

  @Override
  public List<String> sortedBy() {
    FileMetadata metadata = intact();
    return metadata == null ? List.of() : metadata.sortedBy();
  }

  @Override
  public void verifyStructure() throws IOException {
    if (layout.metadata() != null) {
      layout.metadata().verify();
    }
  }

  @Override
  public Description describe() {
    FileMetadata metadata = layout.metadata();
    String kind =
        switch (header.kind()) {
          case BtxHeader.NORMAL -> "normal";
          case BtxHeader.SEGMENTED -> "segmented";
          default -> "grouped";
        };
    if (metadata == null) {
      return new Description(kind, Description.Origin.ESPROC, List.of(), Map.of());
    }
    return new Description(
        kind,
        layout.appended() ? Description.Origin.OWN_CHANGED_BY_ESPROC : Description.Origin.OWN,
        metadata.key(),
        Map.of());
  }
}
