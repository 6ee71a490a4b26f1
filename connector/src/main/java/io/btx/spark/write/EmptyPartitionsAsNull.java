package io.btx.spark.write;

import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * Turns empty partition strings into nulls, as Spark's V1 write does. Both have the same folder,
 * and would otherwise be given the same file name.
 */
final class EmptyPartitionsAsNull implements DataWriterFactory {
  private final DataWriterFactory writers;

  private final int[] columns;

  EmptyPartitionsAsNull(
      DataWriterFactory writers, StructType schema, List<String> partitionColumns) {
    this.writers = writers;

    columns =
        partitionColumns.stream()
            .mapToInt(schema::fieldIndex)
            .filter(column -> schema.fields()[column].dataType() instanceof StringType)
            .toArray();
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partitionId, long taskId) {
    DataWriter<InternalRow> writer = writers.createWriter(partitionId, taskId);
    return columns.length == 0
        ? writer
        : new DataWriter<>() {
          @Override
          public void write(InternalRow given) throws IOException {
            InternalRow row = given;
            for (int column : columns) {
              if (!row.isNullAt(column) && row.getUTF8String(column).numBytes() == 0) {
                row = row.copy();
                row.setNullAt(column);
              }
            }
            writer.write(row);
          }

          @Override
          public WriterCommitMessage commit() throws IOException {
            return writer.commit();
          }

          @Override
          public void abort() throws IOException {
            writer.abort();
          }

          @Override
          public void close() throws IOException {
            writer.close();
          }
        };
  }
}
