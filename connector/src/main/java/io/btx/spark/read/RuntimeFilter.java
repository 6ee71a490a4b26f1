package io.btx.spark.read;

import io.btx.format.query.Predicate;
import io.btx.format.vector.Vector;
import io.btx.spark.types.ValueCopier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The keys that the other side of a join turned out to have, for one of the scan's output columns.
 */
record RuntimeFilter(String name, int column, DataType type, List<Object> values) {
  /** More keys than this cost more to ship and look up than they are likely to save. */
  private static final int MAX_ROW_FILTER_VALUES = 100_000;

  /** Returns null for anything but an IN list of the column's own type. */
  static @Nullable RuntimeFilter of(
      org.apache.spark.sql.connector.expressions.filter.Predicate predicate, ReadSpec spec) {
    Expression[] children = predicate.children();
    if (!predicate.name().equals("IN")
        || !(children[0] instanceof NamedReference reference)
        || reference.fieldNames().length != 1) {
      return null;
    }
    String name = reference.fieldNames()[0];
    if (!new ScanColumns(spec.decoded(), spec.decoded()).isComparable(name)) {
      return null;
    }
    DataType type = spec.decoded().apply(name).dataType();
    List<Object> values = new ArrayList<>();
    for (int i = 1; i < children.length; i++) {
      if (!(children[i] instanceof Literal<?> literal) || !literal.dataType().equals(type)) {
        return null;
      } else if (literal.value() != null) {
        values.add(literal.value());
      }
    }
    return new RuntimeFilter(name, spec.decoded().fieldIndex(name), type, values);
  }

  boolean isWorthTestingRows() {
    return values.size() <= MAX_ROW_FILTER_VALUES;
  }

  Predicate predicate() {
    return Predicate.in(column, ValueCopier.vectorOf(type, values), false);
  }

  /**
   * The directories whose value is among the keys; all of them unless this is a partition column.
   */
  List<PartitionDirectory> prune(List<PartitionDirectory> directories, StructType partitionSchema)
      throws IOException {
    if (partitionSchema.getFieldIndex(name).isEmpty()) {
      return directories;
    }
    int ordinal = partitionSchema.fieldIndex(name);
    Vector partitionValues =
        ValueCopier.vectorOf(
            type,
            directories.stream().map(directory -> directory.values().get(ordinal, type)).toList());
    return Arrays.stream(predicate().rowsOf(partitionValues)).mapToObj(directories::get).toList();
  }
}
