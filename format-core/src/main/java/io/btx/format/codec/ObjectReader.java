package io.btx.format.codec;

import io.btx.format.io.Bytes;
import io.btx.format.io.MalformedException;
import io.btx.format.type.Kind;
import io.btx.format.type.Names;
import io.btx.format.type.SerialBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads any whole value as the Java object that {@link Values} uses for it. This is the slow path.
 */
public final class ObjectReader {
  private final ValueInput in;
  private final Dates dates;

  private ObjectReader(ValueInput in, Dates dates) {
    this.in = in;
    this.dates = dates;
  }

  /** Reads the value at this place and leaves the cursor after it. */
  public static @Nullable Object read(ValueInput in, int at, Dates dates) {
    // Stepping over the value first checks its lengths and its depth.
    in.endOf(at);
    in.seek(at);
    return new ObjectReader(in, dates).next();
  }

  private @Nullable Object next() {
    int at = in.position();
    int tag = in.peek();
    Kind kind = Tag.kind(tag);
    if (kind == null) {
      in.take(1);
      return nested(tag);
    }
    byte[] bytes = in.bytes();
    if (kind == Kind.INT) {
      return (int) in.readLong();
    } else if (kind == Kind.LONG) {
      return in.readLong();
    } else if (kind == Kind.BINARY) {
      in.take(1);
      int length = in.readLength();
      int from = in.take(length);
      return Arrays.copyOfRange(bytes, from, from + length);
    }
    in.skip();
    return switch (kind) {
      case BOOLEAN -> tag == Tag.TRUE;
      case DOUBLE -> Double.longBitsToDouble(Scalars.doubleBits(bytes, at));
      case DECIMAL -> decimal(bytes, at);
      case STRING -> Strings.toJava(in, at);
      case SERIAL -> SerialBytes.of(bytes, at + 1, Tag.LENGTHS[tag] - 1);
      case DATE -> Dates.date(dates.dayNumber(bytes, at));
      case TIME -> LocalTime.ofNanoOfDay(Dates.timeMillis(bytes, at) * 1_000_000L);
      case TIMESTAMP -> Instant.ofEpochMilli(Dates.timestampMillis(bytes, at));
      default -> null;
    };
  }

  private static BigDecimal decimal(byte[] bytes, int at) {
    if (bytes[at] == Tag.DECIMAL_ZERO) {
      return BigDecimal.ZERO;
    }
    int length = bytes[at + 2] & 0xFF;
    if (length == 0) {
      throw MalformedException.corrupt(at, "a decimal has no digits");
    }
    return new BigDecimal(new BigInteger(bytes, at + 3, length), bytes[at + 1] & 0xFF);
  }

  private Object nested(int tag) {
    Dialect dialect = in.dialect();
    if (dialect.isRecord(tag)) {
      return record(fieldNames());
    } else if (dialect.isAverage(tag)) {
      return record(List.of("sum", "count"));
    }
    List<@Nullable Object> members = new ArrayList<>();
    if (tag == Tag.SEQUENCE) {
      for (int i = in.readCount(); i > 0; i--) {
        members.add(next());
      }
    } else if (tag == Tag.TABLE) {
      List<String> names = fieldNames();
      for (int i = in.readCount(); i > 0; i--) {
        members.add(record(names));
      }
    } else {
      for (int i = Bytes.getUnsignedShort(in.bytes(), in.take(2)); i > 0; i--) {
        members.add(packed(tag));
      }
    }
    return members;
  }

  private Object packed(int tag) {
    return switch (tag) {
      case Tag.SHORTS -> (int) (short) Bytes.getUnsignedShort(in.bytes(), in.take(2));
      case Tag.INTS -> in.rawInt();
      case Tag.LONGS -> in.rawLong();
      default -> Double.longBitsToDouble(in.rawLong());
    };
  }

  private List<String> fieldNames() {
    return new Names(in.readFieldNames(), true).list();
  }

  private Map<String, @Nullable Object> record(List<String> names) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (String name : names) {
      fields.put(name, next());
    }
    return fields;
  }
}
