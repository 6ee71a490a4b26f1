package io.btx.format.codec;

import io.btx.format.vector.Extremes;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.util.Arrays;

/**
 * The order in which esProc sees values once they are stored: null first, strings by UTF-16 unit,
 * blobs by signed byte, -0.0 below 0.0, and times to the millisecond.
 */
public final class EsprocOrder {
  private EsprocOrder() {}

  /** Compares rows of two flat vectors of one type. */
  public static int compare(Vector a, int aRow, Vector b, int bRow) {
    if (a.isNull(aRow) || b.isNull(bRow)) {
      return Boolean.compare(!a.isNull(aRow), !b.isNull(bRow));
    }
    long x = a.values()[aRow];
    long y = b.values()[bRow];
    return switch (a.type().kind()) {
      case FLOAT, DOUBLE -> Double.compare(a.getDouble(aRow), b.getDouble(bRow));
      case TIMESTAMP, TIMESTAMP_NTZ -> Long.compare(Math.floorDiv(x, 1000), Math.floorDiv(y, 1000));
      case TIME -> Long.compare(x / 1_000_000, y / 1_000_000);
      case STRING ->
          compareText(
              a.bytes(),
              Vector.start(x),
              Vector.length(x),
              b.bytes(),
              Vector.start(y),
              Vector.length(y));
      case BINARY ->
          Arrays.compare(
              a.bytes(),
              Vector.start(x),
              Vector.start(x) + Vector.length(x),
              b.bytes(),
              Vector.start(y),
              Vector.start(y) + Vector.length(y));
      case LIST, MAP -> {
        int order = 0;
        for (int i = 0; order == 0 && i < Math.min(Vector.length(x), Vector.length(y)); i++) {
          order = compare(a.child(0), Vector.start(x) + i, b.child(0), Vector.start(y) + i);
        }
        yield order != 0 ? order : Vector.length(x) - Vector.length(y);
      }
      case STRUCT -> {
        int order = 0;
        for (int i = 0; order == 0 && i < a.type().children().size(); i++) {
          order = compare(a.child(i), aRow, b.child(i), bRow);
        }
        yield order;
      }
      default -> Order.compare(a, aRow, b, bRow);
    };
  }

  private static int compareText(byte[] a, int aAt, int aLength, byte[] b, int bAt, int bLength) {
    int differ = Arrays.mismatch(a, aAt, aAt + aLength, b, bAt, bAt + bLength);
    return differ < 0 || differ == Math.min(aLength, bLength)
        ? aLength - bLength
        : rank(a[aAt + differ]) - rank(b[bAt + differ]);
  }

  /** U+E000 to U+FFFF start with EE or EF, and rank above the surrogates that F0 and up become. */
  private static int rank(byte b) {
    return (b & 0xFE) == 0xEE ? (b & 0xFF) + 0x100 : b & 0xFF;
  }

  /** The extremes in esProc's order, given those in SQL's. */
  public static Extremes extremes(Vector vector, Extremes sql) {
    if (sql.nulls() == vector.size() || agreesWithSql(vector, sql)) {
      return sql;
    }
    int minRow = -1;
    int maxRow = -1;
    for (int row = 0; row < vector.size(); row++) {
      if (!vector.isNull(row)) {
        minRow = minRow < 0 || compare(vector, row, vector, minRow) < 0 ? row : minRow;
        maxRow = maxRow < 0 || compare(vector, row, vector, maxRow) > 0 ? row : maxRow;
      }
    }
    return new Extremes(sql.nulls(), minRow, maxRow);
  }

  private static boolean agreesWithSql(Vector vector, Extremes sql) {
    return switch (vector.type().kind()) {
      case FLOAT, DOUBLE ->
          vector.getDouble(sql.minRow()) != 0 && vector.getDouble(sql.maxRow()) != 0;
      case STRING -> ranksAlike(vector, sql.minRow()) && ranksAlike(vector, sql.maxRow());
      case BINARY, LIST, MAP, STRUCT -> false;
      default -> true;
    };
  }

  /**
   * Whether every string compares to this one alike in both orders: it has nothing from U+E000 up.
   */
  public static boolean ranksAlike(Vector strings, int row) {
    long span = strings.values()[row];
    for (int at = Vector.start(span); at < Vector.start(span) + Vector.length(span); at++) {
      if ((strings.bytes()[at] & 0xFF) >= 0xEE) {
        return false;
      }
    }
    return true;
  }
}
