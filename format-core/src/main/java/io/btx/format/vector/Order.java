package io.btx.format.vector;

import io.btx.format.io.Bytes;
import io.btx.format.type.Kind;
import io.btx.format.type.Type;

/** The order of scalar values in SQL: NaN above all, -0.0 equal to 0.0, strings by UTF-8 byte. */
public final class Order {
  private static final long INFINITY = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  private Order() {}

  /** A long that sorts as the double with these bits does. */
  public static long doubleKey(long bits) {
    long magnitude = bits & Long.MAX_VALUE;
    long sign = bits >> 63;
    return magnitude > INFINITY ? Long.MAX_VALUE : (magnitude ^ sign) - sign;
  }

  /** Compares two rows, neither null, of flat vectors of one scalar type. */
  public static int compare(Vector a, int aRow, Vector b, int bRow) {
    long x = a.values()[aRow];
    long y = b.values()[bRow];
    Type type = a.type();
    if (type.isBytes()) {
      return compareBytes(type, a.bytes(), x, b.bytes(), y);
    }
    return type.kind().isFloating() ? Long.compare(doubleKey(x), doubleKey(y)) : Long.compare(x, y);
  }

  /** Compares two spans of a type that vectors hold as byte strings. */
  public static int compareBytes(Type type, byte[] a, long x, byte[] b, long y) {
    if (type.kind() == Kind.DECIMAL) {
      boolean negative = a[Vector.start(x)] < 0;
      if (negative != b[Vector.start(y)] < 0) {
        return negative ? -1 : 1;
      }
      // Both numbers are in their shortest form, so a longer one is farther from zero.
      int longer = Vector.length(x) - Vector.length(y);
      if (longer != 0) {
        return negative ? -longer : longer;
      }
    }
    return Bytes.compare(
        a, Vector.start(x), Vector.length(x), b, Vector.start(y), Vector.length(y));
  }

  /** A hash of a row that is not null; rows that compare equal hash alike. */
  public static long hash(Vector vector, int row) {
    long value = vector.values()[row];
    if (vector.type().isBytes()) {
      return Bytes.hash(vector.bytes(), Vector.start(value), Vector.length(value));
    }
    return Bytes.hash(vector.type().kind().isFloating() ? doubleKey(value) : value);
  }
}
