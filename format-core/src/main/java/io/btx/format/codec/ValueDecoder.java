package io.btx.format.codec;

import io.btx.format.type.Type;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Values;
import io.btx.format.vector.Vector;

/** Decodes whole tagged values, already located, into a vector of one type. */
public abstract class ValueDecoder {
  final Decoding decoding;

  ValueDecoder(Decoding decoding) {
    this.decoding = decoding;
  }

  public static ValueDecoder of(Type type, Decoding decoding) {
    return switch (type.kind()) {
      case STRING -> new StringDecoder(decoding);
      case LIST, MAP -> new ListDecoder(type, decoding);
      case STRUCT -> new StructDecoder(type, decoding);
      default -> new ScalarDecoder(type, decoding);
    };
  }

  /**
   * Resets the vector and sets each selected row from the value at {@code positions[base + row]}.
   *
   * @throws UnfitValueException if the type cannot hold a value exactly
   */
  public void decode(ValueInput in, int[] positions, int base, Selection selection, Vector out) {
    out.reset(selection.total());
    int[] rows = selection.rows();
    for (int i = 0; i < selection.count(); i++) {
      read(in, positions[base + rows[i]], out, rows[i]);
    }
  }

  /** Sets one row, and returns the place after the value. */
  public abstract int read(ValueInput in, int at, Vector out, int row);

  /** Takes any value that the fast cases do not. */
  final int readAny(ValueInput in, int at, Vector out, int row) {
    if (in.bytes()[at] == Tag.NULL) {
      out.setNull(row);
      return at + 1;
    }
    Values.set(out, row, ObjectReader.read(in, at, decoding.dates()));
    return in.position();
  }
}
