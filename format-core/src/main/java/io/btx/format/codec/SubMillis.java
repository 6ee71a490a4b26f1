package io.btx.format.codec;

import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.type.Kind;
import io.btx.format.type.Names;
import io.btx.format.type.Type;
import io.btx.format.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The digits below a millisecond, which tagged values cannot hold. For each time or timestamp in a
 * column's type, depth first, there is a count and then that many bit-packed remainders, one per
 * row of that vector. The count is 0 where all remainders are.
 */
public final class SubMillis {
  private SubMillis() {}

  public static boolean occurIn(Type type) {
    return type.kind().hasSubMillis()
        || type.children().stream().anyMatch(child -> occurIn(child.type()));
  }

  private static int bits(Type type) {
    return type.kind() == Kind.TIME ? 20 : 10;
  }

  /** Appends the digits of a flat vector; nothing if all are zero. */
  public static void write(Vector vector, ByteSink out) {
    int start = out.size();
    if (!writeLeaves(vector, out)) {
      out.setSize(start);
    }
  }

  private static boolean writeLeaves(Vector vector, ByteSink out) {
    boolean any = vector.type().kind().hasSubMillis() && pack(vector, out);
    for (int i = 0; i < vector.type().children().size(); i++) {
      any |= writeLeaves(vector.child(i), out);
    }
    return any;
  }

  private static boolean pack(Vector vector, ByteSink out) {
    int start = out.size();
    int bits = bits(vector.type());
    boolean nanos = vector.type().kind() == Kind.TIME;
    long[] values = vector.values();
    Scalars.putInt(vector.size(), out);
    long any = 0;
    long pending = 0;
    int pendingBits = 0;
    for (int row = 0; row < vector.size(); row++) {
      long digits = nanos ? values[row] % 1_000_000 : Math.floorMod(values[row], 1000);
      any |= digits;
      pending = pending << bits | digits;
      pendingBits += bits;
      if (pendingBits == 40) {
        out.putNumber(pending, 5);
        pendingBits = 0;
      }
    }
    if (pendingBits > 0) {
      out.putNumber(pending << (40 - pendingBits), 5);
    }
    if (any == 0) {
      out.setSize(start);
      Scalars.putInt(0, out);
    }
    return any != 0;
  }

  /** Adds the digits to a vector whose type has the stored one's shape, less some struct fields. */
  static void add(Type stored, @Nullable Vector vector, ValueInput in, boolean caseSensitive) {
    if (stored.kind().hasSubMillis()) {
      int bits = bits(stored);
      int count = in.readInt(Integer.MAX_VALUE, "a count");
      int start = in.take(((long) count * bits + 39) / 40 * 5);
      if (vector != null) {
        unpack(in.bytes(), start, bits, Math.min(count, vector.size()), vector.values());
      }
    } else if (stored.kind().isNested()) {
      Names kept = Names.of(vector == null ? List.of() : vector.type().children(), caseSensitive);
      List<String> names = Names.of(stored.children(), caseSensitive).list();
      for (int i = 0; i < names.size(); i++) {
        int child = kept.indexOf(names.get(i));
        add(
            stored.child(i),
            vector == null || child < 0 ? null : vector.child(child),
            in,
            caseSensitive);
      }
    }
  }

  private static void unpack(byte[] bytes, int start, int bits, int count, long[] values) {
    long bit = 0;
    for (int row = 0; row < count; row++, bit += bits) {
      values[row] +=
          Bytes.getInt(bytes, start + (int) (bit >>> 3)) << (int) (bit & 7) >>> (32 - bits);
    }
  }
}
