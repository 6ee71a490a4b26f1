package io.btx.spark.read;

import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import io.btx.spark.types.SparkTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Numbers the columns that a scan involves, in the order in which they are first asked for. */
final class ScanColumns {
  private final StructType table;
  private final List<StructField> fields = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  /** Starts with the output columns, which may have lost nested fields. */
  ScanColumns(StructType table, StructType outputs) {
    this.table = table;
    for (StructField field : outputs.fields()) {
      numbers.put(field.name(), fields.size());
      fields.add(field);
    }
  }

  /** The type of a column of the table, or null. */
  @Nullable DataType typeOf(String name) {
    return table.getFieldIndex(name).isDefined() ? table.apply(name).dataType() : null;
  }

  /**
   * Whether our order and equality for the column are Spark's. They are not for collated strings
   * and other types that we only carry.
   */
  boolean isComparable(String name) {
    DataType sparkType = typeOf(name);
    if (sparkType == null) {
      return false;
    }
    Type type = SparkTypes.forReading(sparkType);
    return type.annotation().isEmpty() && !type.kind().isNested() && type.kind() != Kind.NULL;
  }

  int numberOf(String name) {
    return numbers.computeIfAbsent(
        name,
        key -> {
          fields.add(table.apply(name));
          return fields.size() - 1;
        });
  }

  StructType schema() {
    return new StructType(fields.toArray(StructField[]::new));
  }
}
