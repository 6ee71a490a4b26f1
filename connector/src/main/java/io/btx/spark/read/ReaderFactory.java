package io.btx.spark.read;

import io.btx.spark.fs.SharedConf;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Makes the reader of a task. */
final class ReaderFactory implements PartitionReaderFactory {
  private final ReadSpec spec;
  private final FileSourceOptions fileOptions;
  private final Broadcast<SharedConf> conf;

  ReaderFactory(SparkSession session, ReadSpec spec, Configuration conf) {
    this.spec = spec;
    fileOptions = spec.opener().options().fileSourceOptions();
    this.conf = SharedConf.broadcast(session, conf);
  }

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new IllegalStateException("The scan is columnar");
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    ScanTask task = (ScanTask) partition;
    return new TaskReader(spec.where(task.runtimeFilter()), task, fileOptions, conf.value().get());
  }
}
