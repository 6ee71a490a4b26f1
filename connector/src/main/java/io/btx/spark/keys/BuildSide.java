package io.btx.spark.keys;

import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.type.Schema;
import io.btx.format.vector.Vector;
import io.btx.format.vector.VectorCodec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The broadcast side of a key join. It travels as bytes, and each executor indexes it once. */
final class BuildSide implements Serializable {
  private final byte[][] chunks;
  private transient @Nullable BuildTable table;

  BuildSide(List<byte[]> chunks) {
    this.chunks = chunks.toArray(byte[][]::new);
  }

  /** A padded chunk for each batch, of the given columns. */
  static Iterator<byte[]> encode(Iterator<Vector[]> batches, int[] columns, Schema schema) {
    Vector[] packed = Vector.of(schema);
    ByteSink out = new ByteSink();
    List<byte[]> chunks = new ArrayList<>();
    batches.forEachRemaining(
        batch -> {
          out.setSize(0);
          for (int i = 0; i < columns.length; i++) {
            packed[i].reset(batch[columns[i]].size());
            packed[i].copy(0, batch[columns[i]], 0, packed[i].size());
            VectorCodec.write(packed[i], out);
          }
          chunks.add(Arrays.copyOf(out.array(), out.size() + Bytes.PADDING));
        });
    return chunks.iterator();
  }

  synchronized BuildTable table(Schema schema) {
    if (table == null) {
      Vector[] columns = Vector.of(schema);
      int rows =
          Arrays.stream(chunks).mapToInt(chunk -> Bytes.getInt(chunk, 0)).reduce(1, Math::addExact);
      Arrays.stream(columns).forEach(column -> column.reserve(rows));
      for (byte[] chunk : chunks) {
        int at = 0;
        for (Vector column : columns) {
          at = VectorCodec.append(chunk, at, column);
        }
      }
      table = new BuildTable(columns);
    }
    return table;
  }
}
