package io.btx.format.codec;

import io.btx.format.io.Bytes;
import io.btx.format.type.Names;
import io.btx.format.type.Type;
import io.btx.format.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Decodes records, and tables of one row, by field name. Fields that the type lacks are skipped.
 */
final class StructDecoder extends ValueDecoder {
  private final Names wanted;
  private final ValueDecoder[] fields;

  /** The names as the last value spelled them; the next nearly always repeats them. */
  private byte[] spelling = Bytes.padded(0);

  private int spellingLength;

  /** For each stored field, the type's field or -1. */
  private int[] targets = new int[0];

  private int[] missing = new int[0];

  StructDecoder(Type type, Decoding decoding) {
    super(decoding);
    wanted = Names.of(type.children(), decoding.caseSensitive());
    fields =
        type.children().stream()
            .map(field -> of(field.type(), decoding))
            .toArray(ValueDecoder[]::new);
  }

  @Override
  public int read(ValueInput in, int at, Vector out, int row) {
    int tag = in.bytes()[at];
    if (tag == Tag.TABLE || in.dialect().isRecord(tag)) {
      readNames(in, at + 1);
      if (tag != Tag.TABLE || in.readCount() == 1) {
        return readFields(in, in.position(), out, row);
      }
    }
    return readAny(in, at, out, row);
  }

  /** Learns the order of the stored fields, and leaves the cursor after their names. */
  void readNames(ValueInput in, int at) {
    if (spellingLength > 0
        && spellingLength <= in.limit() - at
        && Bytes.equal(spelling, 0, in.bytes(), at, spellingLength)) {
      in.seek(at + spellingLength);
      return;
    }
    in.seek(at);
    List<String> stored = new Names(in.readFieldNames(), decoding.caseSensitive()).list();
    targets = stored.stream().mapToInt(wanted::indexOf).toArray();
    BitSet present = new BitSet();
    Arrays.stream(targets).filter(target -> target >= 0).forEach(present::set);
    present.flip(0, fields.length);
    missing = present.stream().toArray();
    spellingLength = in.position() - at;
    spelling = Arrays.copyOfRange(in.bytes(), at, in.position() + Bytes.PADDING);
  }

  int readFields(ValueInput in, int at, Vector out, int row) {
    int next = at;
    for (int target : targets) {
      next = target < 0 ? in.endOf(next) : fields[target].read(in, next, out.child(target), row);
    }
    for (int field : missing) {
      out.child(field).setNull(row);
    }
    return next;
  }
}
