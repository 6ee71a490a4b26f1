package io.btx.format.ctx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.codec.Dates;
import io.btx.format.codec.Dialect;
import io.btx.format.codec.Scalars;
import io.btx.format.codec.Strings;
import io.btx.format.codec.ValueEncoder;
import io.btx.format.io.ByteSink;
import io.btx.format.meta.KeyTracker;
import io.btx.format.table.Magic;
import io.btx.format.table.WriteOptions;
import io.btx.format.vector.Vector;
import java.util.List;

/** Writes the header of a format 4 file with one table, whose first columns are its key. */
record HeaderWriter(
    List<String> names,
    List<ColumnWriter> columns,
    List<List<String>> structs,
    KeyTracker key,
    WriteOptions options,
    int groups,
    long rows) {
  ByteSink write(Layout layout) {
    ByteSink out = new ByteSink();
    out.put((Magic.CTX + "C").getBytes(UTF_8));
    out.putInt(layout.blockSize());
    layout.header().write(out);
    out.putByte(CtxHeader.LATEST_VERSION);
    out.putByte(options.compression() == WriteOptions.Compression.NONE ? 1 : 0);
    out.fill(0, CtxHeader.POINTER_OFFSET - out.size());
    out.putNumber(CtxHeader.POINTER_MAGIC, 3);
    out.putNumber(layout.metadata().start(), Link.POINTER);
    out.putInt(layout.metadata().length());
    // The next free block, and the file's size.
    out.putNumber(layout.fileSize(), Link.POINTER);
    out.putNumber(layout.fileSize(), Link.POINTER);
    // No passwords and no zone expression.
    out.fill(0, 3);
    Scalars.putWideInt(structs.size(), out);
    structs.forEach(struct -> Scalars.putNames(struct, out));
    writeTable(layout, out);
    return out;
  }

  private void writeTable(Layout layout, ByteSink out) {
    out.putByte(CtxHeader.LATEST_TABLE_VERSION);
    out.fill(0, CtxHeader.RESERVED_BYTES);
    Strings.encode("", out);
    Scalars.putNames(names, out);
    out.putInt(groups);
    out.putNumber(rows, Link.POINTER);
    layout.rowCounts().write(out);
    // No modify area.
    out.putByte(0);
    Link.ABSENT.write(out);
    Link.ABSENT.write(out);
    Scalars.putInt(columns.size(), out);
    for (int i = 0; i < columns.size(); i++) {
      writeColumn(i, layout, out);
    }
    Vector[] lastKey = key.isSorted() && rows > 0 ? key.lastKey() : new Vector[0];
    Scalars.putInt(lastKey.length, out);
    for (Vector value : lastKey) {
      new ValueEncoder(value.type(), Dialect.PLAIN, Dates.in(options.esprocZone()))
          .write(value, 0, out);
    }
    putFlag(key.isUnique(), out);
    putFlag(key.isSorted(), out);
    // This is the base table, with no indexes and no cuboids.
    putFlag(true, out);
    Scalars.putInt(-1, out);
    Scalars.putInt(-1, out);
    if (options.segmentBy().isEmpty()) {
      Scalars.putNull(out);
    } else {
      Strings.encode(names.get(0), out);
    }
    // An obsolete field, and no attached tables.
    Scalars.putInt(0, out);
    Scalars.putWideInt(0, out);
  }

  private void writeColumn(int column, Layout layout, ByteSink out) {
    boolean inKey = column < key.columns().length;
    Strings.encode(names.get(column), out);
    putFlag(inKey, out);
    Scalars.putInt(0, out);
    layout.data().get(column).write(out);
    layout.segments().get(column).write(out);
    putFlag(inKey, out);
    out.put(Ownership.FULL_DICTIONARY);
    Scalars.putInt(0, out);
    Scalars.putInt(columns.get(column).summary(), out);
  }

  private static void putFlag(boolean flag, ByteSink out) {
    out.putByte(flag ? 1 : 0);
  }
}
