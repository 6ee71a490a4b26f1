package io.btx.format.codec;

import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Vector;

/** Decodes sequences and tables into lists, and tables of keys and values into maps. */
final class ListDecoder extends ValueDecoder {
  private final ValueDecoder element;
  private final boolean map;

  ListDecoder(Type type, Decoding decoding) {
    super(decoding);
    element = of(type.child(0), decoding);
    map = type.kind() == Kind.MAP;
  }

  @Override
  public int read(ValueInput in, int at, Vector out, int row) {
    int tag = in.bytes()[at];
    Vector members = out.child(0);
    int first = members.size();
    int next;
    try {
      if (tag == Tag.SEQUENCE) {
        in.seek(at + 1);
        out.setList(row, in.readCount());
        next = in.position();
        for (int member = first, end = members.size(); member < end; member++) {
          next = element.read(in, next, members, member);
        }
      } else if (tag == Tag.TABLE && element instanceof StructDecoder struct) {
        struct.readNames(in, at + 1);
        out.setList(row, in.readCount());
        next = in.position();
        for (int member = first, end = members.size(); member < end; member++) {
          next = struct.readFields(in, next, members, member);
        }
      } else {
        next = readAny(in, at, out, row);
      }
    } catch (UnfitValueException member) {
      throw member.atRow(row);
    }
    for (int member = first; map && member < members.size(); member++) {
      if (members.child(0).isNull(member)) {
        throw new UnfitValueException(
            row, "an entry without a key does not fit the type " + out.type());
      }
    }
    return next;
  }
}
