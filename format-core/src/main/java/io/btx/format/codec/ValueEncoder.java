package io.btx.format.codec;

import io.btx.format.io.ByteSink;
import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.SerialBytes;
import io.btx.format.type.Type;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Vector;
import java.util.List;

/** Encodes the rows of flat vectors of one type as tagged values that release 20230228 reads. */
public final class ValueEncoder {
  private final Type type;
  private final Dates dates;
  private final ValueEncoder[] children;

  /** The table tag and field names of a struct, which are the same in every value. */
  private final ByteSink tableHead = new ByteSink();

  /** Gives structs the numbers they have in the dialect's list, adding those that are not there. */
  public ValueEncoder(Type type, Dialect dialect, Dates dates) {
    this.type = type;
    this.dates = dates;
    this.children =
        type.children().stream()
            .map(child -> new ValueEncoder(child.type(), dialect, dates))
            .toArray(ValueEncoder[]::new);
    if (type.kind() == Kind.STRUCT) {
      List<String> names = type.children().stream().map(Field::name).toList();
      List<List<String>> structs = dialect.structs();
      // Release 20230228 cannot step over a record, so a struct is a table of one row.
      tableHead.putByte(Tag.TABLE);
      if (structs == null) {
        Scalars.putNames(names, tableHead);
      } else {
        if (!structs.contains(names)) {
          structs.add(names);
        }
        Scalars.putInt(structs.indexOf(names), tableHead);
      }
    }
  }

  /**
   * Appends every row in its shortest form, and stores where each ends.
   *
   * @throws UnfitValueException if esProc cannot hold a value
   */
  public void encode(Vector vector, ByteSink out, int[] ends) {
    Kind kind = type.kind();
    if (kind == Kind.LONG || kind == Kind.INT) {
      encodeWholes(vector, out, ends);
    } else if (kind.isFloating()) {
      encodeDoubles(vector, out, ends);
    } else if (kind == Kind.DECIMAL && !type.isWideDecimal()) {
      encodeDecimals(vector, out, ends);
    } else if (kind == Kind.STRING) {
      encodeStrings(vector, out, ends);
    } else {
      for (int row = 0; row < vector.size(); row++) {
        write(vector, row, out);
        ends[row] = out.size();
      }
    }
  }

  /** Whether a string vector that owns its bytes holds only the characters 01 to 7F. */
  public static boolean isPlainAscii(Vector vector) {
    ByteSink text = vector.byteSink();
    return vector.bytes() == text.array() && Strings.isPlainAscii(text.array(), 0, text.size());
  }

  private void encodeWholes(Vector vector, ByteSink out, int[] ends) {
    long[] values = vector.values();
    boolean narrow = type.kind() == Kind.INT;
    for (int row = 0, size = vector.size(); row < size; row++) {
      if (vector.isNull(row)) {
        Scalars.putNull(out);
      } else if (narrow) {
        Scalars.putInt((int) values[row], out);
      } else {
        Scalars.putLong(values[row], out);
      }
      ends[row] = out.size();
    }
  }

  private static void encodeDoubles(Vector vector, ByteSink out, int[] ends) {
    long[] values = vector.values();
    for (int row = 0, size = vector.size(); row < size; row++) {
      if (vector.isNull(row)) {
        Scalars.putNull(out);
      } else {
        Scalars.putDouble(values[row], out);
      }
      ends[row] = out.size();
    }
  }

  private void encodeDecimals(Vector vector, ByteSink out, int[] ends) {
    long[] values = vector.values();
    for (int row = 0, size = vector.size(); row < size; row++) {
      if (vector.isNull(row)) {
        Scalars.putNull(out);
      } else {
        putNarrowDecimal(values[row], out);
      }
      ends[row] = out.size();
    }
  }

  private void putNarrowDecimal(long unscaled, ByteSink out) {
    if (unscaled == 0 && type.scale() == 0) {
      out.putByte(Tag.DECIMAL_ZERO);
    } else {
      Scalars.putDecimal(unscaled, type.scale(), Vector.signedWidth(unscaled), out);
    }
  }

  private static void encodeStrings(Vector vector, ByteSink out, int[] ends) {
    ByteSink all = vector.byteSink();
    // If all the text is shared, so is each value that does not start inside a character.
    boolean shared =
        isPlainAscii(vector)
            || (vector.bytes() == all.array()
                && Strings.isShared(all.array(), 0, all.size())
                && startsAtCharacters(vector));
    long[] spans = vector.values();
    byte[] text = vector.bytes();
    int row = 0;
    try {
      for (int size = vector.size(); row < size; row++) {
        if (vector.isNull(row)) {
          Scalars.putNull(out);
        } else if (shared) {
          Strings.encodeShared(text, Vector.start(spans[row]), Vector.length(spans[row]), out);
        } else {
          Strings.encode(text, Vector.start(spans[row]), Vector.length(spans[row]), out);
        }
        ends[row] = out.size();
      }
    } catch (UnfitValueException tooLong) {
      throw tooLong.atRow(row);
    }
  }

  private static boolean startsAtCharacters(Vector strings) {
    byte[] text = strings.bytes();
    int trailing = 0;
    for (int row = 0; row < strings.size(); row++) {
      long span = strings.values()[row];
      int end = Vector.start(span) + Vector.length(span);
      trailing |= text[Vector.start(span)] & ~(text[Vector.start(span)] << 1);
      trailing |= end < strings.byteSink().size() ? text[end] & ~(text[end] << 1) : 0;
    }
    return (trailing & 0x80) == 0;
  }

  /** Appends one row in its shortest form. */
  public void write(Vector vector, int row, ByteSink out) {
    if (vector.isNull(row)) {
      Scalars.putNull(out);
      return;
    }
    long value = vector.values()[row];
    try {
      switch (type.kind()) {
        case NULL -> Scalars.putNull(out);
        case BOOLEAN -> out.putByte(Tag.FALSE - (int) value);
        case BYTE, SHORT, INT -> Scalars.putInt((int) value, out);
        case LONG -> Scalars.putLong(value, out);
        case FLOAT, DOUBLE -> Scalars.putDouble(value, out);
        case DECIMAL -> writeDecimal(vector, value, out);
        case STRING ->
            Strings.encode(vector.bytes(), Vector.start(value), Vector.length(value), out);
        case BINARY ->
            Scalars.putBlob(vector.bytes(), Vector.start(value), Vector.length(value), out);
        case SERIAL -> {
          out.putByte(Tag.SERIAL);
          putSerial(vector, row, out);
        }
        case DATE -> dates.putDate(value, out);
        case TIME -> Dates.putTime(value, out);
        case TIMESTAMP, TIMESTAMP_NTZ -> Dates.putTimestamp(millis(value), out);
        case LIST, MAP ->
            writeList(vector.child(0), Vector.start(value), Vector.length(value), out);
        case STRUCT -> writeTable(vector, row, 1, out);
      }
    } catch (UnfitValueException inner) {
      throw inner.atRow(row);
    }
  }

  /** Appends the 16 bytes of a key, with no tag. */
  public static void putSerial(Vector vector, int row, ByteSink out) {
    long span = vector.values()[row];
    if (Vector.length(span) != SerialBytes.LENGTH) {
      throw new UnfitValueException(
          row,
          "serial bytes are 16 bytes long, not "
              + Vector.length(span)
              + ". Pad the value with zeros, or store it as plain binary");
    }
    out.put(vector.bytes(), Vector.start(span), SerialBytes.LENGTH);
  }

  /**
   * As {@link #write}, but a far date becomes the timestamp of its midnight, which esProc ranks
   * alike.
   */
  public void writeBound(Vector vector, int row, ByteSink out) {
    if (type.kind() == Kind.DATE && !vector.isNull(row) && Dates.isFarDate(vector.values()[row])) {
      Scalars.put64(Tag.TIMESTAMP64, dates.dateMillis(vector.values()[row]), out);
    } else {
      write(vector, row, out);
    }
  }

  /**
   * Appends every row of a vector of dates, timestamps or narrow decimals, none of them null, in
   * one and the same form, which {@link Strided} decodes without looking at tags. Returns false,
   * having written nothing, if no form suits.
   */
  public boolean encodeStrided(Vector vector, long min, long max, ByteSink out) {
    long[] values = vector.values();
    int size = vector.size();
    Kind kind = type.kind();
    if (kind == Kind.DECIMAL && !type.isWideDecimal()) {
      int width = Math.max(Vector.signedWidth(min), Vector.signedWidth(max));
      for (int row = 0; row < size; row++) {
        Scalars.putDecimal(values[row], type.scale(), width, out);
      }
    } else if (kind == Kind.DATE
        && !Dates.isFarDate(min)
        && !Dates.isFarDate(max)
        && (min >= Dates.BASE_DAY || max < Dates.BASE_DAY)) {
      boolean wide = max - Dates.BASE_DAY > 0xFFFF;
      for (int row = 0; row < size; row++) {
        if (wide) {
          Dates.putWideDate(values[row], out);
        } else {
          dates.putDate(values[row], out);
        }
      }
    } else if (kind == Kind.TIMESTAMP || (kind == Kind.TIMESTAMP_NTZ && dates.isUtc())) {
      boolean seconds = min >= 0 && (max / 1_000_000) >>> 32 == 0 && areWholeSeconds(values, size);
      for (int row = 0; row < size; row++) {
        if (seconds) {
          Scalars.put32(Tag.TIMESTAMP_AFTER, values[row] / 1_000_000, out);
        } else {
          Scalars.put64(Tag.TIMESTAMP64, Math.floorDiv(values[row], 1000), out);
        }
      }
    } else {
      return false;
    }
    return true;
  }

  private static boolean areWholeSeconds(long[] micros, int size) {
    for (int row = 0; row < size; row++) {
      if (micros[row] % 1_000_000 != 0) {
        return false;
      }
    }
    return true;
  }

  private long millis(long micros) {
    long millis = Math.floorDiv(micros, 1000);
    return type.kind() == Kind.TIMESTAMP ? millis : dates.instantMillis(millis);
  }

  private void writeDecimal(Vector vector, long value, ByteSink out) {
    if (type.isWideDecimal()) {
      out.putNumber(Tag.DECIMAL << 16 | type.scale() << 8 | Vector.length(value), 3);
      out.put(vector.bytes(), Vector.start(value), Vector.length(value));
    } else {
      putNarrowDecimal(value, out);
    }
  }

  private void writeList(Vector members, int first, int count, ByteSink out) {
    ValueEncoder element = children[0];
    boolean table = count > 0 && element.type.kind() == Kind.STRUCT;
    for (int member = first; table && member < first + count; member++) {
      table = !members.isNull(member);
    }
    if (table) {
      element.writeTable(members, first, count, out);
      return;
    }
    Scalars.putSequence(count, out);
    for (int member = first; member < first + count; member++) {
      element.write(members, member, out);
    }
  }

  private void writeTable(Vector struct, int first, int count, ByteSink out) {
    out.put(tableHead);
    Scalars.putInt(count, out);
    for (int row = first; row < first + count; row++) {
      for (int field = 0; field < children.length; field++) {
        children[field].write(struct.child(field), row, out);
      }
    }
  }
}
