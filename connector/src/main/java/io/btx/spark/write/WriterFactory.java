package io.btx.spark.write;

import static java.util.Objects.requireNonNull;

import io.btx.format.Tables;
import io.btx.format.table.TableFormat;
import io.btx.format.table.WriteOptions;
import io.btx.format.type.Schema;
import io.btx.spark.bridge.Scala;
import io.btx.spark.options.Setting;
import io.btx.spark.options.TableOptions;
import io.btx.spark.types.SparkTypes;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Makes the writer of each file, for every kind of write. */
public final class WriterFactory extends OutputWriterFactory {
  private final String formatName;
  private final TableOptions options;
  private final Schema schema;

  /** Checks the schema and the options, so that a mistake fails before any task runs. */
  public WriterFactory(TableFormat format, TableOptions options, StructType dataSchema)
      throws IOException {
    formatName = format.name();
    this.options = options;
    Set<String> serial =
        Set.copyOf(options.columns(Setting.SERIAL_BYTES, List.of(dataSchema.fieldNames())));
    schema =
        SparkTypes.forWriting(
            new StructType(
                Arrays.stream(dataSchema.fields())
                    .map(
                        field -> serial.contains(field.name()) ? SparkTypes.asSerial(field) : field)
                    .toArray(StructField[]::new)));
    format.create(schema, options.writeOptions(schema.names())).close();
  }

  /** One of the executor's directories for temporary data. */
  public static java.nio.file.Path spoolDirectory() {
    var directories = SparkEnv.get().blockManager().diskBlockManager().localDirs();
    return directories[java.util.concurrent.ThreadLocalRandom.current().nextInt(directories.length)]
        .toPath();
  }

  @Override
  public String getFileExtension(TaskAttemptContext context) {
    return "." + formatName;
  }

  @Override
  public OutputWriter newInstance(String path, StructType dataSchema, TaskAttemptContext context) {
    WriteOptions writeOptions =
        options.writeOptions(schema.names()).withSpoolDirectory(spoolDirectory());
    return new RowWriter(
        path,
        context.getConfiguration(),
        dataSchema,
        Scala.io(() -> requireNonNull(Tables.named(formatName)).create(schema, writeOptions)));
  }
}
