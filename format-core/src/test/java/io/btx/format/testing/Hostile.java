package io.btx.format.testing;

import io.btx.format.Tables;
import io.btx.format.io.FormatException;
import io.btx.format.query.Query;
import io.btx.format.query.ScanCounters;
import io.btx.format.query.TableScan;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.FileProfile;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.Segment;
import io.btx.format.table.TableFile;
import io.btx.format.type.Schema;
import io.btx.format.vector.ValueText;
import io.btx.format.vector.Values;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Does to any bytes all that a user could, allowing only our own errors. */
public final class Hostile {
  /**
   * A tiny file can rightly stand for billions of equal values, which would only look like a hang.
   */
  private static final long MAX_VALUES = 2_000_000;

  private Hostile() {}

  /** Returns whether the bytes were read without an error. */
  public static boolean read(byte[] bytes) throws IOException {
    try (TableFile file = Rows.open(bytes)) {
      read(file);
      if ("lines".equals(file.describe().notes().get("attached tables"))) {
        read(
            Tables.open(
                new MemoryInput(bytes),
                ReadOptions.DEFAULT.withAttachedTable("lines").withBufferBytes(64)));
      }
      return true;
    } catch (FormatException e) {
      return false;
    }
  }

  private static void read(TableFile file) throws IOException {
    List<Segment> segments = new ArrayList<>();
    long values = 0;
    for (Segment segment : file.segments()) {
      values += segments.isEmpty() ? 0 : segment.rows() * file.columns().size();
      if (values < MAX_VALUES) {
        segments.add(segment);
      }
    }
    Schema schema = FileProfile.of(file, segments).schema();
    file.verifyStructure();
    Query query = Query.of(schema);
    for (int column = 0; column < Math.min(schema.size(), file.columns().size()); column++) {
      file.statistics(new ColumnRequest(column, schema.field(column).type()));
    }
    TableScan scan = new TableScan(file, segments, query, Map.of(), null, new ScanCounters());
    while (scan.next()) {
      for (int column = 0; column < schema.size(); column++) {
        Vector flat = scan.compact(column);
        for (int row = 0; row < Math.min(flat.size(), 200); row++) {
          ValueText.json(Values.get(flat, row));
        }
      }
    }
  }
}
