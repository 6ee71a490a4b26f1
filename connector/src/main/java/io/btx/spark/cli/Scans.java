package io.btx.spark.cli;

import io.btx.format.table.ColumnRequest;
import io.btx.format.table.Segment;
import io.btx.format.table.SegmentReader;
import io.btx.format.table.StoredColumn;
import io.btx.format.table.TableFile;
import io.btx.format.type.Names;
import io.btx.format.type.Schema;
import java.io.IOException;
import java.util.List;

/** Walks over the batches of a file. */
final class Scans {
  /** What to do with each column of each batch. */
  interface Visitor {
    void visit(SegmentReader reader, int column, int rows) throws IOException;
  }

  private Scans() {}

  /** A request for each of the file's columns, in the types of a schema that was made from it. */
  static List<ColumnRequest> requests(TableFile file, Schema schema) {
    Names stored = new Names(file.columns().stream().map(StoredColumn::name).toList(), true);
    return schema.fields().stream()
        .map(field -> new ColumnRequest(stored.require(field.name()), field.type()))
        .toList();
  }

  /** Returns the number of rows. */
  static long forEachColumn(TableFile file, Schema schema, List<Segment> segments, Visitor visitor)
      throws IOException {
    SegmentReader reader = file.reader(requests(file, schema), segments);
    long total = 0;
    for (int step = 0; step < segments.size(); step++) {
      for (int rows = reader.first(step); rows >= 0; rows = reader.next()) {
        total += rows;
        for (int column = 0; rows > 0 && column < schema.size(); column++) {
          visitor.visit(reader, column, rows);
        }
      }
    }
    return total;
  }
}
