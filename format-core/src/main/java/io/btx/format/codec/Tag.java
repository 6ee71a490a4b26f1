package io.btx.format.codec;

import io.btx.format.io.Bytes;
import io.btx.format.type.Kind;
import io.btx.format.type.SerialBytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The first byte of a value. docs/format.md gives the payloads. */
final class Tag {
  static final int NULL = 0x00;
  static final int TRUE = 0x01;
  static final int FALSE = 0x02;
  static final int LONG_ZERO = 0x03;
  static final int DOUBLE_ZERO = 0x04;
  static final int DECIMAL_ZERO = 0x05;
  static final int FILLER = 0x07;
  static final int INT16 = 0x10;
  static final int INT32 = 0x11;
  static final int LONG16 = 0x12;
  static final int LONG32 = 0x13;
  static final int LONG64 = 0x14;
  static final int DOUBLE16 = 0x15;
  static final int DOUBLE32 = 0x16;
  static final int DOUBLE64 = 0x17;
  static final int SHORTS = 0x18;
  static final int INTS = 0x19;
  static final int LONGS = 0x1A;
  static final int DOUBLES = 0x1B;
  static final int DECIMAL = 0x20;
  static final int STRING = 0x21;
  static final int SEQUENCE = 0x22;
  static final int TABLE = 0x23;
  static final int BLOB = 0x24;

  /** An unfinished average in the plain dialect, and a record in the others. */
  static final int AVERAGE_OR_RECORD = 0x25;

  static final int NAMED_RECORD = 0x27;
  static final int DATE16 = 0x30;
  static final int DATE_BEFORE = 0x31;
  static final int TIME16 = 0x32;
  static final int TIME_LATE = 0x33;
  static final int TIMESTAMP_AFTER = 0x34;
  static final int TIMESTAMP_BEFORE = 0x35;
  static final int TIMESTAMP64 = 0x36;
  static final int TIME32 = 0x37;
  static final int DATE24 = 0x38;
  static final int DATE64 = 0x39;
  static final int SERIAL = 0x40;
  static final int REPEAT = 0x70;
  static final int LONG_REPEAT = 0x78;
  static final int INT4 = 0x80;
  static final int INT12 = 0x90;
  static final int HEX_DIGIT = 0xA0;
  static final int DIGITS = 0xB0;
  static final int SHORT_STRING = 0xC0;
  static final int SHORT_STRING_MAX = 31;

  /** The whole length of a value, tag included, or 0 where the tag alone does not give it. */
  static final byte[] LENGTHS = new byte[256];

  /**
   * How to get a value's length from its first four bytes without a branch: the low byte is a base
   * length, bits 8 to 19 pick out a length field, and the bits above must be those of a plain
   * value.
   */
  static final int[] SHAPES = new int[256];

  /** The bits of a two-byte int tag, where they stand as the length of a long string. */
  static final int SHAPE_BIAS = INT12 << 16;

  private static final @Nullable Kind[] KINDS = new Kind[256];

  /** A whole number is {@code word << LEFT >> RIGHT & MASK} of the eight bytes from its tag. */
  static final byte[] LEFT = new byte[256];

  static final byte[] RIGHT = new byte[256];
  static final long[] MASK = new long[256];

  static {
    define(Kind.NULL, 1, NULL);
    define(Kind.BOOLEAN, 1, TRUE, FALSE);
    define(Kind.DOUBLE, 1, DOUBLE_ZERO);
    define(Kind.DOUBLE, 3, DOUBLE16);
    define(Kind.DOUBLE, 5, DOUBLE32);
    define(Kind.DOUBLE, 9, DOUBLE64);
    define(Kind.DECIMAL, 1, DECIMAL_ZERO);
    define(Kind.DECIMAL, 0, DECIMAL);
    define(Kind.STRING, 0, STRING);
    define(Kind.BINARY, 0, BLOB);
    define(Kind.DATE, 3, DATE16);
    define(Kind.DATE, 4, DATE24);
    define(Kind.DATE, 5, DATE_BEFORE);
    define(Kind.DATE, 9, DATE64);
    define(Kind.TIME, 3, TIME16, TIME_LATE);
    define(Kind.TIME, 5, TIME32);
    define(Kind.TIMESTAMP, 5, TIMESTAMP_AFTER, TIMESTAMP_BEFORE);
    define(Kind.TIMESTAMP, 9, TIMESTAMP64);
    define(Kind.LONG, 9, LONG64);
    whole(Kind.LONG, LONG_ZERO, 0, 4, 0);
    whole(Kind.LONG, LONG16, 8, 16, 0xFFFF);
    whole(Kind.LONG, LONG32, 8, 32, -1);
    whole(Kind.INT, INT16, 8, 16, 0xFFFF);
    whole(Kind.INT, INT32, 8, 32, -1);
    for (int low = 0; low < 16; low++) {
      whole(Kind.INT, INT4 + low, 4, 4, 0xF);
      whole(Kind.INT, INT12 + low, 4, 12, 0xFFF);
      define(Kind.STRING, 1, HEX_DIGIT + low);
      define(Kind.SERIAL, 1 + (low == 0 ? SerialBytes.LENGTH : low), SERIAL + low);
      if (low > 0) {
        define(Kind.STRING, 1 + low, DIGITS + low);
      }
    }
    for (int tag = SHORT_STRING; tag <= 0xFF; tag++) {
      define(Kind.STRING, 1 + (tag & SHORT_STRING_MAX), tag);
    }
    Arrays.setAll(SHAPES, tag -> LENGTHS[tag] != 0 ? LENGTHS[tag] : 0xFF000000);
    SHAPES[DECIMAL] = 0x0000FF03;
    SHAPES[STRING] = 0x00FFFF03;
    SHAPES[BLOB] = SHAPES[STRING];
  }

  private Tag() {}

  private static void define(Kind kind, int length, int... tags) {
    for (int tag : tags) {
      KINDS[tag] = kind;
      LENGTHS[tag] = (byte) length;
    }
  }

  private static void whole(Kind kind, int tag, int firstBit, int bits, long mask) {
    define(kind, Math.max(1, (firstBit + bits) / 8), tag);
    LEFT[tag] = (byte) firstBit;
    RIGHT[tag] = (byte) (64 - bits);
    MASK[tag] = mask;
  }

  /** The kind of a scalar, or null for nested values and unassigned tags. */
  static @Nullable Kind kind(int tag) {
    return KINDS[tag];
  }

  /** Whether the tag is of an int or long that {@link #whole(long)} decodes. */
  static boolean isShortWhole(int tag) {
    return RIGHT[tag] != 0;
  }

  /** 1 for the null tag, and otherwise 0. */
  static int nullFlag(int tag) {
    return (tag - 1) >>> 31;
  }

  /** The length of the value at this place, or a negative number if it takes more to tell. */
  static int quickLength(byte[] bytes, int at) {
    int word = Bytes.getInt(bytes, at);
    int shape = SHAPES[word >>> 24];
    int field = ((word ^ SHAPE_BIAS) & shape) >>> 8;
    return field >>> 12 == 0 ? (shape & 0xFF) + field : -1;
  }

  /** Also gives 0 for a null. */
  static long whole(long word) {
    int tag = (int) (word >>> 56);
    return (word << LEFT[tag] >> RIGHT[tag]) & MASK[tag];
  }
}
