package io.btx.spark.write;

import io.btx.format.table.TableFormat;
import io.btx.spark.bridge.Scala;
import io.btx.spark.options.Setting;
import io.btx.spark.options.TableOptions;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.FieldReference;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.*;
import org.apache.spark.sql.execution.datasources.BasicWriteJobStatsTracker;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.datasources.v2.FileBatchWrite;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.Option;

/** The DataSource V2 write: Spark's own file writing and commit around our writers. */
public final class TableWrite
    implements SupportsTruncate, SupportsDynamicOverwrite, RequiresDistributionAndOrdering {
  /**
   * The table that is written to.
   *
   * @param refresh forgets the table's listed files
   */
  public record Target(
      SparkSession session,
      TableFormat format,
      Path root,
      List<String> partitionColumns,
      Runnable refresh) {}

  private final Target target;
  private final TableOptions options;
  private final StructType schema;
  private final WriteOrder order;
  private boolean truncate;
  private boolean replacePartitions;

  public TableWrite(Target target, TableOptions options, StructType schema) {
    this.target = target;
    this.options = options;
    this.schema = schema;
    order =
        WriteOrder.of(
            options,
            Arrays.stream(schema.fieldNames())
                .filter(name -> !target.partitionColumns.contains(name))
                .toList());
    if (options.isOn(Setting.SINGLE_FILE)) {
      throw new IllegalArgumentException(
          "The option " + Setting.SINGLE_FILE.key() + " works with df.write.save, not with tables");
    }
  }

  @Override
  public WriteBuilder truncate() {
    truncate = true;
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    truncate = target.partitionColumns.isEmpty();
    replacePartitions = !truncate;
    return this;
  }

  @Override
  public Write build() {
    return this;
  }

  private SortOrder[] ascending(List<String> columns) {
    return Stream.concat(target.partitionColumns.stream(), columns.stream())
        .map(name -> Expressions.sort(FieldReference.column(name), SortDirection.ASCENDING))
        .toArray(SortOrder[]::new);
  }

  @Override
  public Distribution requiredDistribution() {
    return order.ranges().isEmpty()
        ? Distributions.unspecified()
        : Distributions.ordered(ascending(order.ranges()));
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return ascending(order.sort());
  }

  @Override
  public BatchWrite toBatch() {
    return Scala.io(this::batchWrite);
  }

  private BatchWrite batchWrite() throws IOException {
    SQLConf settings = target.session.sessionState().conf();
    Job job = Job.getInstance(options.hadoopConf(target.session));
    FileSystem fs = target.root.getFileSystem(job.getConfiguration());
    Path root = fs.makeQualified(target.root);
    String id = UUID.randomUUID().toString();
    job.setOutputKeyClass(Void.class);
    job.setOutputValueClass(InternalRow.class);
    job.getConfiguration().set("spark.sql.sources.writeJobUUID", id);
    FileOutputFormat.setOutputPath(job, root);
    FileCommitProtocol committer =
        new SafeCommitProtocol(
            id,
            root.toString(),
            new SafeCommitProtocol.Settings(settings.fileCommitProtocolClass(), replacePartitions));
    return new FileBatchWrite(job, description(id, job, root, settings), committer) {
      @Override
      public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        if (truncate && Scala.io(() -> fs.exists(root))) {
          committer.deleteWithJob(fs, root, true);
        }
        committer.setupJob(job);
        return new EmptyPartitionsAsNull(
            super.createBatchWriterFactory(info), schema, target.partitionColumns);
      }

      @Override
      public boolean useCommitCoordinator() {
        return false;
      }

      @Override
      public void commit(WriterCommitMessage[] messages) {
        super.commit(messages);
        target.refresh.run();
        target.session.catalog().refreshByPath(root.toString());
      }
    };
  }

  private WriteJobDescription description(String id, Job job, Path root, SQLConf settings)
      throws IOException {
    List<Attribute> all = List.copyOf(Scala.list(DataTypeUtils.toAttributes(schema)));
    List<Attribute> data =
        all.stream().filter(column -> !target.partitionColumns.contains(column.name())).toList();
    List<Attribute> partitions =
        target.partitionColumns.stream().map(name -> all.get(schema.fieldIndex(name))).toList();
    SerializableConfiguration conf = new SerializableConfiguration(job.getConfiguration());
    WriterFactory writers =
        new WriterFactory(target.format, options, DataTypeUtils.fromAttributes(Scala.seq(data)));
    long maxRecords =
        Long.parseLong(
            options
                .asMap()
                .getOrDefault("maxRecordsPerFile", Long.toString(settings.maxRecordsPerFile())));
    return new WriteJobDescription(
        id,
        conf,
        writers,
        Scala.seq(all),
        Scala.seq(data),
        Scala.seq(partitions),
        Option.empty(),
        root.toString(),
        Scala.scalaMap(Map.of()),
        maxRecords,
        options.asMap().getOrDefault("timeZone", settings.sessionLocalTimeZone()),
        Scala.seq(
            List.of(new BasicWriteJobStatsTracker(conf, BasicWriteJobStatsTracker.metrics()))));
  }
}
