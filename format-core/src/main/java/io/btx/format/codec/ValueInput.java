package io.btx.format.codec;

import io.btx.format.io.Bytes;
import io.btx.format.io.MalformedException;
import io.btx.format.type.Kind;
import io.btx.format.type.Limits;
import io.btx.format.type.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over tagged values and raw numbers in a padded buffer. Every method checks its bounds
 * and throws {@link MalformedException}.
 */
public final class ValueInput {
  private final Dialect dialect;
  private byte[] bytes = Bytes.padded(0);
  private int position;
  private int limit;

  public ValueInput(Dialect dialect) {
    this.dialect = dialect;
  }

  public ValueInput reset(byte[] buffer, int from, int to) {
    bytes = buffer;
    position = from;
    limit = to;
    return this;
  }

  /** Reads the whole of a buffer that {@link Bytes#padded} made. */
  public ValueInput reset(byte[] padded) {
    return reset(padded, 0, padded.length - Bytes.PADDING);
  }

  public Dialect dialect() {
    return dialect;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public int limit() {
    return limit;
  }

  public int remaining() {
    return limit - position;
  }

  public void seek(int to) {
    position = to;
  }

  /** Steps over raw bytes and returns where they start. */
  public int take(long count) {
    if (count > limit - position) {
      throw MalformedException.incomplete(position);
    }
    int start = position;
    position += (int) count;
    return start;
  }

  public int peek() {
    if (position >= limit) {
      throw MalformedException.incomplete(position);
    }
    return bytes[position] & 0xFF;
  }

  public int rawByte() {
    return bytes[take(1)] & 0xFF;
  }

  public int rawInt() {
    return Bytes.getInt(bytes, take(4));
  }

  public long rawLong() {
    return Bytes.getLong(bytes, take(8));
  }

  /** A five-byte file position or count. */
  public long raw40() {
    return Bytes.getLong(bytes, take(5)) >>> 24;
  }

  /** Reads a tagged int or long. */
  public long readLong() {
    int tag = peek();
    if (tag == Tag.LONG64) {
      return Bytes.getLong(bytes, take(9) + 1);
    } else if (!Tag.isShortWhole(tag)) {
      throw MalformedException.corrupt(position, "a number is expected");
    }
    return Tag.whole(Bytes.getLong(bytes, take(Tag.LENGTHS[tag])));
  }

  /** Reads a tagged number from 0 to {@code max}. */
  public int readInt(int max, String what) {
    int at = position;
    long value = readLong();
    if (value < 0 || value > max) {
      throw MalformedException.corrupt(at, what + " is " + value + ", outside 0 to " + max);
    }
    return (int) value;
  }

  /** Reads the number of items that follow, each of which takes at least one byte. */
  public int readCount() {
    int count = readInt(Integer.MAX_VALUE, "a count");
    if (count > remaining()) {
      throw MalformedException.incomplete(position);
    }
    return count;
  }

  /** Reads the byte length of a long string or a blob. */
  int readLength() {
    int at = position;
    int length = readInt(Integer.MAX_VALUE, "a length");
    if (length > Limits.VALUE_BYTES) {
      throw MalformedException.tooLarge(at, "a value of " + length + " bytes,", Limits.VALUE_BYTES);
    }
    return length;
  }

  /** Reads a tagged string or null. */
  public @Nullable String readString() {
    int at = position;
    int tag = peek();
    if (tag != Tag.NULL && Tag.kind(tag) != Kind.STRING) {
      throw MalformedException.corrupt(at, "a string is expected");
    }
    skip();
    return tag == Tag.NULL ? null : Strings.toJava(this, at);
  }

  /** Reads a tagged string; null counts as empty. */
  public String readText() {
    return Objects.requireNonNullElse(readString(), "");
  }

  /** Reads a count and that many field names. */
  public List<String> readNames() {
    int at = position;
    int count = readInt(Integer.MAX_VALUE, "the number of fields");
    if (count > Limits.COLUMNS) {
      throw MalformedException.tooLarge(at, "a list of " + count + " fields,", Limits.COLUMNS);
    }
    List<String> names = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      names.add(Names.orPosition(readString(), i));
    }
    return names;
  }

  /** Reads what follows the tag of a record or table, up to its field names. */
  List<String> readFieldNames() {
    List<List<String>> structs = dialect.structs();
    return structs == null
        ? readNames()
        : structs.get(readInt(structs.size() - 1, "a structure number"));
  }

  /** As {@link #readFieldNames}, but returns only how many there are. */
  int skipFieldNames() {
    if (dialect.structs() != null) {
      return readFieldNames().size();
    }
    int count = readCount();
    for (int i = 0; i < count; i++) {
      if (Tag.kind(peek()) != Kind.STRING) {
        throw MalformedException.corrupt(position, "a field name is expected");
      }
      skip();
    }
    return count;
  }

  /** Steps over one value, checking that it is whole. */
  public void skip() {
    skip(0);
  }

  private void skip(int depth) {
    int tag = peek();
    int length = Tag.LENGTHS[tag];
    if (length != 0) {
      take(length);
      return;
    }
    int at = take(1);
    if (tag == Tag.DECIMAL) {
      int digits = bytes[take(2) + 1] & 0xFF;
      take(digits);
    } else if (tag == Tag.STRING || tag == Tag.BLOB) {
      take(readLength());
    } else if (dialect.packedWidth(tag) > 0) {
      take((long) Bytes.getUnsignedShort(bytes, take(2)) * dialect.packedWidth(tag));
    } else {
      if (depth >= 2 * Limits.NESTING) {
        throw MalformedException.tooLarge(at, "nesting", Limits.NESTING);
      }
      for (long members = countMembers(tag, at); members > 0; members--) {
        skip(depth + 1);
      }
    }
  }

  private long countMembers(int tag, int at) {
    if (tag == Tag.SEQUENCE) {
      return readCount();
    } else if (dialect.isRecord(tag)) {
      return skipFieldNames();
    } else if (dialect.isAverage(tag)) {
      return 2;
    } else if (tag != Tag.TABLE) {
      throw MalformedException.unknown(at, "the value tag", tag);
    }
    int fields = skipFieldNames();
    long rows = readCount();
    if (fields == 0 && rows > 0) {
      throw MalformedException.corrupt(at, "a nested table has rows but no fields");
    }
    return rows * fields;
  }

  /** Steps over {@code count} values and stores where each starts. A run shares one position. */
  public void locate(int[] positions, int count) {
    byte[] buffer = bytes;
    int end = limit;
    int at = position;
    for (int i = 0; i < count; ) {
      int length = Tag.LENGTHS[buffer[at] & 0xFF];
      length = length != 0 ? length : Tag.quickLength(buffer, at);
      if (length > 0 && length <= end - at) {
        positions[i++] = at;
        at += length;
      } else {
        position = at;
        i = locateRun(positions, i, count);
        at = position;
      }
    }
    position = at;
  }

  private int locateRun(int[] positions, int from, int count) {
    int tag = peek();
    int run = 1;
    if (dialect.repeats() && tag == Tag.FILLER) {
      take(1);
      return from;
    } else if (dialect.repeats() && (tag & 0xF0) == Tag.REPEAT) {
      take(1);
      run = 2 + (tag < Tag.LONG_REPEAT ? tag & 7 : (tag & 7) << 8 | rawByte());
      if (run > count - from) {
        throw MalformedException.corrupt(position, "a run of repeated values passes the last row");
      }
    }
    Arrays.fill(positions, from, from + run, position);
    skip();
    return from + run;
  }

  /** The place after the value that starts at {@code at}. The cursor is left there. */
  int endOf(int at) {
    position = at;
    skip();
    return position;
  }
}
