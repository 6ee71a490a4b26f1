package io.btx.format.query;

import io.btx.format.io.Bytes;
import io.btx.format.type.Type;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.io.Serializable;
import java.util.stream.IntStream;

/** Byte strings in a form that can be serialized, and read as a vector. */
record BytesLiterals(Type type, byte[] bytes, long[] spans) implements Serializable {
  /** Sorts the values. */
  static BytesLiterals of(Vector literals) {
    long[] spans =
        IntStream.range(0, literals.size())
            .boxed()
            .sorted((a, b) -> Order.compare(literals, a, literals, b))
            .mapToLong(row -> literals.values()[row])
            .toArray();
    return new BytesLiterals(literals.type(), literals.bytes().clone(), spans);
  }

  int size() {
    return spans.length;
  }

  /** Compares a row that is not null with one of these. */
  int compare(Vector vector, int row, int literal) {
    return Order.compareBytes(type, vector.bytes(), vector.values()[row], bytes, spans[literal]);
  }

  long hash(int literal) {
    return Bytes.hash(bytes, Vector.start(spans[literal]), Vector.length(spans[literal]));
  }

  boolean matches(int literal, byte[] other, long span) {
    return Vector.length(span) == Vector.length(spans[literal])
        && Bytes.equal(
            other, Vector.start(span), bytes, Vector.start(spans[literal]), Vector.length(span));
  }
}
