package io.btx.spark.convert.csv;

import io.btx.format.type.Schema;
import io.btx.format.vector.Vector;
import java.io.IOException;

/** The vectors that the pieces of a part fill, and hand to the sink whenever they are full. */
final class Batcher {
  Vector[] vectors;

  private final Part.Sink sink;
  private int rows;
  private boolean abandoned;

  Batcher(Schema schema, Part.Sink sink) {
    vectors = Vector.of(schema);
    this.sink = sink;
  }

  int rows() {
    return rows;
  }

  int room() {
    return sink.batchRows() - rows;
  }

  /** Adds rows that are not yet set, or drops rows. */
  void resize(int size) {
    for (Vector vector : vectors) {
      if (size > rows) {
        vector.grow(size - rows);
      } else {
        vector.truncate(size);
      }
    }
    rows = size;
  }

  /** A value has outgrown its type: the part will be read again, so encoding more is in vain. */
  void abandon() {
    abandoned = true;
  }

  boolean isAbandoned() {
    return abandoned;
  }

  void flushIfFull() throws IOException {
    long bytes = (long) Long.BYTES * rows * vectors.length;
    for (Vector vector : vectors) {
      bytes += vector.byteSink().size();
    }
    if (room() == 0 || bytes >= sink.batchBytes()) {
      flush();
    }
  }

  void flush() throws IOException {
    if (rows > 0 && !abandoned) {
      vectors = sink.accept(vectors);
    }
    for (Vector vector : vectors) {
      vector.reset(0);
    }
    rows = 0;
  }
}
