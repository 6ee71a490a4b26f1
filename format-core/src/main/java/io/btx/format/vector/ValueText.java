package io.btx.format.vector;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The text of a value, as a column of mixed types shows it. Nested values are JSON. */
public final class ValueText {
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);

  private ValueText() {}

  public static String of(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof LocalTime time) {
      return time.toNanoOfDay() % 1_000_000 == 0 ? MILLIS.format(time) : time.toString();
    } else if (value instanceof LocalDateTime wallClock) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(wallClock);
    }
    return value instanceof List || value instanceof Map ? json(value) : value.toString();
  }

  /** Numbers that JSON cannot hold exactly (decimals, NaN, infinities) are given as strings. */
  public static String json(@Nullable Object value) {
    if (value instanceof List<?> members) {
      return members.stream().map(ValueText::json).collect(Collectors.joining(",", "[", "]"));
    } else if (value instanceof Map<?, ?> fields) {
      return fields.entrySet().stream()
          .map(
              field ->
                  quoted(field.getKey() == null ? "null" : of(field.getKey()))
                      + ":"
                      + json(field.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    } else if (value == null
        || value instanceof Boolean
        || (value instanceof Number number
            && !(value instanceof BigDecimal)
            && Double.isFinite(number.doubleValue()))) {
      return String.valueOf(value);
    }
    return quoted(of(value));
  }

  /** A JSON string, which is also safe to print on a terminal. */
  public static String quoted(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' || c == '\\') {
        out.append('\\').append(c);
      } else if (Character.isISOControl(c)) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    return out.append('"').toString();
  }
}
