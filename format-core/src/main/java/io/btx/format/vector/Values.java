package io.btx.format.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.type.Kind;
import io.btx.format.type.SerialBytes;
import io.btx.format.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Values as Java objects, for callers and cases where speed does not matter: Boolean, Integer (also
 * for bytes and shorts), Long, Float, Double, BigDecimal, String, byte[], {@link SerialBytes},
 * LocalDate, LocalTime, Instant, LocalDateTime, List, and Map (also for structs).
 */
public final class Values {
  private static final int SHOWN_CHARS = 60;

  private Values() {}

  /** A vector of these values. */
  public static Vector vectorOf(Type type, @Nullable Object... values) {
    Vector vector = new Vector(type);
    for (Object value : values) {
      set(vector, vector.grow(1), value);
    }
    return vector;
  }

  public static @Nullable Object get(Vector vector, int row) {
    Vector entries = vector.dictionary();
    if (entries != null) {
      return get(entries, vector.codes()[row] & 0xFF);
    }
    if (vector.isNull(row)) {
      return null;
    }
    long value = vector.values()[row];
    Type type = vector.type();
    return switch (type.kind()) {
      case NULL -> null;
      case BOOLEAN -> value != 0;
      case BYTE, SHORT, INT -> (int) value;
      case LONG -> value;
      case FLOAT -> (float) vector.getDouble(row);
      case DOUBLE -> vector.getDouble(row);
      case DECIMAL -> new BigDecimal(vector.getUnscaled(row), type.scale());
      case STRING -> new String(vector.bytes(), Vector.start(value), Vector.length(value), UTF_8);
      case BINARY -> vector.getBytes(row);
      case SERIAL -> SerialBytes.of(vector.bytes(), Vector.start(value), Vector.length(value));
      case DATE -> LocalDate.ofEpochDay(value);
      case TIME -> LocalTime.ofNanoOfDay(value);
      case TIMESTAMP -> Instant.EPOCH.plus(value, ChronoUnit.MICROS);
      case TIMESTAMP_NTZ ->
          LocalDateTime.ofInstant(Instant.EPOCH.plus(value, ChronoUnit.MICROS), ZoneOffset.UTC);
      case LIST -> {
        List<@Nullable Object> members = new ArrayList<>();
        for (int i = 0; i < Vector.length(value); i++) {
          members.add(get(vector.child(0), Vector.start(value) + i));
        }
        yield members;
      }
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = Vector.start(value); i < Vector.start(value) + Vector.length(value); i++) {
          map.put(get(vector.child(0).child(0), i), get(vector.child(0).child(1), i));
        }
        yield map;
      }
      case STRUCT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < type.children().size(); i++) {
          fields.put(type.children().get(i).name(), get(vector.child(i), row));
        }
        yield fields;
      }
    };
  }

  /**
   * Stores the value if the vector's type holds it exactly. A string column takes any value, as its
   * {@link ValueText text}.
   *
   * @throws UnfitValueException if the value would change
   */
  public static void set(Vector vector, int row, @Nullable Object value) {
    if (value == null) {
      vector.setNull(row);
      return;
    }
    boolean stored;
    try {
      stored =
          vector.type().kind().isNested()
              ? setNested(vector, row, value)
              : setScalar(vector, row, value);
    } catch (ArithmeticException inexact) {
      stored = false;
    } catch (UnfitValueException member) {
      throw member.atRow(row);
    }
    if (!stored) {
      String text = ValueText.of(value);
      String shown = text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
      throw new UnfitValueException(
          row, "the value " + ValueText.quoted(shown) + " does not fit the type " + vector.type());
    }
  }

  private static boolean setScalar(Vector vector, int row, Object value) {
    Type type = vector.type();
    Kind kind = type.kind();
    if (kind == Kind.STRING) {
      vector.setBytes(row, ValueText.of(value).getBytes(UTF_8));
    } else if (value instanceof Number number) {
      return setNumber(vector, row, number);
    } else if (kind == Kind.BOOLEAN && value instanceof Boolean flag) {
      vector.setLong(row, flag ? 1 : 0);
    } else if ((kind == Kind.BINARY || kind == Kind.SERIAL) && value instanceof SerialBytes key) {
      vector.setBytes(row, key.toBytes());
    } else if (value instanceof byte[] bytes
        && (kind == Kind.BINARY || (kind == Kind.SERIAL && bytes.length == SerialBytes.LENGTH))) {
      vector.setBytes(row, bytes);
    } else if (kind == Kind.DATE && value instanceof LocalDate date) {
      vector.setLong(row, date.toEpochDay());
      return date.toEpochDay() == (int) date.toEpochDay();
    } else if (kind == Kind.TIME && value instanceof LocalTime time) {
      vector.setLong(row, time.toNanoOfDay());
    } else if (kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ) {
      return setTimestamp(vector, row, value);
    } else {
      return false;
    }
    return true;
  }

  private static boolean setNumber(Vector vector, int row, Number number) {
    Type type = vector.type();
    boolean floating = number instanceof Double || number instanceof Float;
    double approximate = number.doubleValue();
    if (type.kind().isFloating()) {
      vector.setDouble(row, approximate);
      return (floating
              || (Double.isFinite(approximate)
                  && new BigDecimal(approximate).compareTo(exact(number)) == 0))
          && (type.kind() == Kind.DOUBLE
              || Double.isNaN(approximate)
              || (float) approximate == approximate);
    }
    if (floating && !Double.isFinite(approximate)) {
      return false;
    }
    BigDecimal exact = floating ? new BigDecimal(approximate) : exact(number);
    switch (type.kind()) {
      case BYTE -> vector.setLong(row, exact.byteValueExact());
      case SHORT -> vector.setLong(row, exact.shortValueExact());
      case INT -> vector.setLong(row, exact.intValueExact());
      case LONG -> vector.setLong(row, exact.longValueExact());
      case DECIMAL -> {
        BigDecimal scaled = exact.setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.precision()) {
          return false;
        }
        vector.setUnscaled(row, scaled.unscaledValue());
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static BigDecimal exact(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    }
    return number instanceof BigInteger integer
        ? new BigDecimal(integer)
        : BigDecimal.valueOf(number.longValue());
  }

  private static boolean setTimestamp(Vector vector, int row, Object value) {
    Instant instant;
    if (value instanceof Instant given) {
      instant = given;
    } else if (value instanceof LocalDateTime wallClock) {
      instant = wallClock.toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalDate date && vector.type().kind() == Kind.TIMESTAMP_NTZ) {
      instant = date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else {
      return false;
    }
    vector.setLong(
        row,
        BigInteger.valueOf(instant.getEpochSecond())
            .multiply(BigInteger.valueOf(1_000_000))
            .add(BigInteger.valueOf(instant.getNano() / 1000))
            .longValueExact());
    return instant.getNano() % 1000 == 0;
  }

  private static boolean setNested(Vector vector, int row, Object value) {
    Type type = vector.type();
    if (type.kind() == Kind.LIST && value instanceof List<?> members) {
      int at = vector.setList(row, members.size());
      for (Object member : members) {
        set(vector.child(0), at++, member);
      }
    } else if (type.kind() == Kind.MAP && value instanceof Map<?, ?> map) {
      int at = vector.setList(row, map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        set(vector.child(0).child(0), at, entry.getKey());
        set(vector.child(0).child(1), at++, entry.getValue());
      }
    } else if (type.kind() == Kind.STRUCT && value instanceof Map<?, ?> fields) {
      for (int i = 0; i < type.children().size(); i++) {
        set(vector.child(i), row, fields.get(type.children().get(i).name()));
      }
    } else {
      return false;
    }
    return true;
  }
}
