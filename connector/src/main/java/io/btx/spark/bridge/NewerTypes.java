package io.btx.spark.bridge;

import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Types that Spark added after 3.5, which are known here only by name. */
public final class NewerTypes {
  /** A family of types. */
  public enum Family {
    VARIANT,
    TIME,
    SPATIAL,
    NANOS_TIMESTAMP,
    NANOS_TIMESTAMP_NTZ
  }

  private NewerTypes() {}

  public static @Nullable Family familyOf(DataType type) {
    return switch (type.getClass().getSimpleName().replace("$", "")) {
      case "VariantType" -> Family.VARIANT;
      case "TimeType" -> Family.TIME;
      case "GeometryType", "GeographyType" -> Family.SPATIAL;
      case "TimestampLTZNanosType" -> Family.NANOS_TIMESTAMP;
      case "TimestampNTZNanosType" -> Family.NANOS_TIMESTAMP_NTZ;
      default -> null;
    };
  }

  /** Calls a getter of one of these types' values. */
  public static byte[] bytes(Object value, String getter) {
    try {
      return (byte[]) value.getClass().getMethod(getter).invoke(value);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Spark is not supported: " + e, e);
    }
  }

  /** Reads a public field of one of these types' values. */
  public static long number(Object value, String field) {
    try {
      return value.getClass().getField(field).getLong(value);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This version of Spark is not supported: " + e, e);
    }
  }
}
