package io.btx.spark.read;

import io.btx.format.type.Names;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The files and columns of a table, however it was named. */
public record Relation(
    SparkSession session, FileOpener opener, FileIndex index, StructType dataSchema) {
  /** The data columns and then the partition columns, which win where both have a name. */
  StructType schema() {
    StructType partitions = index.partitionSchema();
    Names partitionNames =
        new Names(List.of(partitions.fieldNames()), opener.options().caseSensitive());
    return new StructType(
        Stream.concat(
                Arrays.stream(dataSchema.fields())
                    .filter(field -> partitionNames.indexOf(field.name()) < 0),
                Arrays.stream(partitions.fields()))
            .toArray(StructField[]::new));
  }
}
