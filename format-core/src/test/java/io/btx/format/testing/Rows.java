package io.btx.format.testing;

import io.btx.format.Tables;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.TableFile;
import io.btx.format.table.TableFormat;
import io.btx.format.table.TableWriter;
import io.btx.format.table.WriteOptions;
import io.btx.format.type.Schema;
import io.btx.format.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Whole tables as lists of objects. */
public final class Rows {
  private Rows() {}

  public static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  public static byte[] write(
      TableFormat format, Schema schema, WriteOptions options, List<List<Object>> rows)
      throws IOException {
    return write(format, schema, options, rows, Integer.MAX_VALUE);
  }

  /** Ends a segment after at most this many rows. */
  public static byte[] write(
      TableFormat format,
      Schema schema,
      WriteOptions options,
      List<List<Object>> rows,
      int segmentRows)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (TableWriter writer = format.create(schema, options)) {
      for (int i = 0; i < rows.size(); i++) {
        writer.write(rows.get(i).toArray());
        if ((i + 1) % segmentRows == 0) {
          writer.writeBatch(Vector.of(schema));
        }
      }
      writer.finish(out);
    }
    return out.toByteArray();
  }

  public static TableFile open(byte[] file) throws IOException {
    return Tables.open(new MemoryInput(file), ReadOptions.DEFAULT);
  }

  /** The rows under the file's own schema, in {@link #comparable} form. Closes the file. */
  public static List<List<Object>> read(TableFile file) throws IOException {
    try (file) {
      return read(file, Tables.schema(file));
    }
  }

  public static List<List<Object>> read(TableFile file, Schema schema) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    Tables.forEachRow(file, schema, rows::add);
    return comparableRows(rows);
  }

  public static List<List<Object>> comparableRows(List<List<Object>> rows) {
    return rows.stream().map(row -> row.stream().map(Rows::comparable).toList()).toList();
  }

  /** A value that equals another exactly when their contents do. */
  public static Object comparable(Object value) {
    if (value instanceof byte[] bytes) {
      return new Blob(HexFormat.of().formatHex(bytes));
    } else if (value instanceof List<?> members) {
      return members.stream().map(Rows::comparable).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      map.forEach((key, member) -> entries.put(comparable(key), comparable(member)));
      return entries;
    }
    return value;
  }

  private record Blob(String hex) {}
}
