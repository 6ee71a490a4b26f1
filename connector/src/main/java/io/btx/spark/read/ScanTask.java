package io.btx.spark.read;

import io.btx.format.query.Predicate;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.datasources.FilePartition;

/** A task's splits, and the runtime filter that they were planned with. */
record ScanTask(FilePartition splits, Predicate runtimeFilter) implements InputPartition {
  @Override
  public String[] preferredLocations() {
    return splits.preferredLocations();
  }
}
