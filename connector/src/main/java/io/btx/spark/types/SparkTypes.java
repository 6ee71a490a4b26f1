package io.btx.spark.types;

import static java.util.Objects.requireNonNull;

import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.Type;
import io.btx.spark.bridge.NewerTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import scala.Option;

/**
 * Maps types both ways. Where our kind does not imply the Spark type, as for intervals, collations
 * and user-defined types, the Spark type's JSON goes along as the annotation.
 */
public final class SparkTypes {
  /** The field metadata that marks a binary as serial bytes, or a string as a time of day. */
  public static final String ESPROC_TYPE = "esprocType";

  private static final String SERIAL = "serial";
  private static final String TIME = "time";

  private static final Map<DataType, Kind> KINDS =
      Map.ofEntries(
          Map.entry(DataTypes.NullType, Kind.NULL),
          Map.entry(DataTypes.BooleanType, Kind.BOOLEAN),
          Map.entry(DataTypes.ByteType, Kind.BYTE),
          Map.entry(DataTypes.ShortType, Kind.SHORT),
          Map.entry(DataTypes.IntegerType, Kind.INT),
          Map.entry(DataTypes.LongType, Kind.LONG),
          Map.entry(DataTypes.FloatType, Kind.FLOAT),
          Map.entry(DataTypes.DoubleType, Kind.DOUBLE),
          Map.entry(DataTypes.StringType, Kind.STRING),
          Map.entry(DataTypes.BinaryType, Kind.BINARY),
          Map.entry(DataTypes.DateType, Kind.DATE),
          Map.entry(DataTypes.TimestampType, Kind.TIMESTAMP),
          Map.entry(DataTypes.TimestampNTZType, Kind.TIMESTAMP_NTZ));

  private static final Map<Kind, DataType> TYPES =
      KINDS.entrySet().stream()
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));

  private SparkTypes() {}

  public static boolean isSupported(DataType type) {
    try {
      toCore(type, true);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** The schema whose vectors Spark can read as these columns. */
  public static Schema forReading(StructType schema) {
    return new Schema(toCore(schema, false).children());
  }

  public static Type forReading(DataType type) {
    return toCore(type, false);
  }

  /** The schema to store these columns under. */
  public static Schema forWriting(StructType schema) {
    return new Schema(toCore(schema, true).children());
  }

  /** The field, marked to be stored as serial bytes. */
  public static StructField asSerial(StructField field) {
    if (!field.dataType().equals(DataTypes.BinaryType)) {
      throw new IllegalArgumentException(
          "Column `"
              + field.name()
              + "` is "
              + field.dataType().simpleString()
              + ", but serial bytes must be binary. Build them with serial_bytes()");
    }
    return new StructField(
        field.name(), field.dataType(), field.nullable(), marked(field.metadata(), SERIAL));
  }

  public static boolean isSerial(Metadata metadata) {
    return isMarked(metadata, SERIAL);
  }

  private static boolean isMarked(Metadata metadata, String mark) {
    return metadata.contains(ESPROC_TYPE) && metadata.getString(ESPROC_TYPE).equals(mark);
  }

  private static Metadata marked(Metadata metadata, String mark) {
    return new MetadataBuilder().withMetadata(metadata).putString(ESPROC_TYPE, mark).build();
  }

  private static Field toCore(StructField field, boolean writing) {
    Type type = toCore(field.dataType(), writing);
    Metadata metadata = field.metadata();
    if (type.kind() == Kind.BINARY && isSerial(metadata)) {
      type = Type.of(Kind.SERIAL);
    } else if (writing && type.kind() == Kind.STRING && isMarked(metadata, TIME)) {
      type = Type.of(Kind.TIME);
    }
    return new Field(
        field.name(),
        type,
        !writing || metadata.equals(Metadata.empty())
            ? ""
            : new MetadataBuilder().withMetadata(metadata).remove(ESPROC_TYPE).build().json());
  }

  private static Type toCore(DataType type, boolean writing) {
    Kind kind = KINDS.get(type);
    if (kind != null && !(type instanceof CharType || type instanceof VarcharType)) {
      return Type.of(kind);
    } else if (type instanceof DecimalType decimal) {
      return Type.decimal(decimal.precision(), decimal.scale());
    } else if (type instanceof ArrayType array) {
      return Type.list(toCore(array.elementType(), writing));
    } else if (type instanceof MapType map) {
      return Type.map(toCore(map.keyType(), writing), toCore(map.valueType(), writing));
    } else if (type instanceof StructType struct) {
      return Type.struct(
          Arrays.stream(struct.fields()).map(field -> toCore(field, writing)).toList());
    }
    return storageOf(type, writing).annotated(toJson(type));
  }

  /** Spark 4.0.0 neither writes nor parses a collation in a type's JSON, but does in its name. */
  private static String toJson(DataType type) {
    return type instanceof StringType ? '"' + type.typeName() + '"' : type.json();
  }

  private static DataType fromJson(String json) {
    return json.startsWith("\"string collate ")
        ? DataType.fromDDL(json.substring(1, json.length() - 1))
        : DataType.fromJson(json);
  }

  /** The shapes are those in which Spark's ColumnVector expects these types. */
  private static Type storageOf(DataType type, boolean writing) {
    if (type instanceof UserDefinedType<?> udt) {
      return toCore(udt.sqlType(), writing);
    } else if (type instanceof StringType
        || type instanceof CharType
        || type instanceof VarcharType) {
      return Type.of(Kind.STRING);
    } else if (type instanceof YearMonthIntervalType) {
      return Type.of(Kind.INT);
    } else if (type instanceof DayTimeIntervalType) {
      return Type.of(Kind.LONG);
    }
    NewerTypes.Family family = NewerTypes.familyOf(type);
    if (family == null) {
      throw new IllegalArgumentException("The type " + type.simpleString() + " cannot be stored");
    }
    return switch (family) {
      case VARIANT ->
          Type.struct(List.of(new Field("value", Kind.BINARY), new Field("metadata", Kind.BINARY)));
      case TIME -> Type.of(Kind.TIME);
      case SPATIAL -> Type.of(Kind.BINARY);
      case NANOS_TIMESTAMP ->
          Type.struct(List.of(new Field("time", Kind.TIMESTAMP), new Field("nanos", Kind.SHORT)));
      case NANOS_TIMESTAMP_NTZ ->
          Type.struct(
              List.of(new Field("time", Kind.TIMESTAMP_NTZ), new Field("nanos", Kind.SHORT)));
    };
  }

  public static StructType toSpark(Schema schema) {
    return new StructType(
        schema.fields().stream().map(SparkTypes::toSpark).toArray(StructField[]::new));
  }

  private static StructField toSpark(Field field) {
    DataType type = toSpark(field.type());
    Metadata metadata =
        field.annotation().isEmpty() ? Metadata.empty() : Metadata.fromJson(field.annotation());
    Kind kind = field.type().kind();
    if (kind == Kind.SERIAL || (kind == Kind.TIME && type instanceof StringType)) {
      metadata = marked(metadata, kind == Kind.SERIAL ? SERIAL : TIME);
    }
    return new StructField(field.name(), type, true, metadata);
  }

  public static DataType toSpark(Type type) {
    // A type that this Spark or its class path lacks is read as what stores it.
    Option<DataType> exact =
        type.annotation().isEmpty()
            ? Option.empty()
            : scala.util.Try.<DataType>apply(() -> fromJson(type.annotation())).toOption();
    if (exact.isDefined()) {
      return exact.get();
    }
    return switch (type.kind()) {
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case LIST -> DataTypes.createArrayType(toSpark(type.child(0)));
      case MAP ->
          DataTypes.createMapType(toSpark(type.child(0).child(0)), toSpark(type.child(0).child(1)));
      case STRUCT -> toSpark(new Schema(type.children()));
      case SERIAL -> DataTypes.BinaryType;
      case TIME -> DataTypes.StringType;
      default -> requireNonNull(TYPES.get(type.kind()));
    };
  }
}
