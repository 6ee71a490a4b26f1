package io.btx.spark;

import io.btx.spark.bridge.Scala;
import io.btx.spark.options.TableOptions;
import io.btx.spark.read.FileOpener;
import io.btx.spark.read.Relation;
import io.btx.spark.read.SchemaInference;
import io.btx.spark.read.TableScanBuilder;
import io.btx.spark.write.TableWrite;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The files under some paths, as a V2 table. Spark's FileTable lists them and finds the partitions.
 */
class EsprocTable extends FileTable implements SupportsMetadataColumns {
  private final SparkSession session;
  private final String name;
  private final EsprocFileFormat format;
  private final CaseInsensitiveStringMap options;

  EsprocTable(
      SparkSession session,
      String name,
      EsprocFileFormat format,
      CaseInsensitiveStringMap options,
      List<String> paths,
      @Nullable StructType schema) {
    super(session, options, Scala.seq(paths), Option.apply(schema));
    this.session = session;
    this.name = name;
    this.format = format;
    this.options = options;
    SessionHooks.install(session);
  }

  FileIndex index() {
    return fileIndex();
  }

  private Map<String, String> with(CaseInsensitiveStringMap more) {
    Map<String, String> merged = new HashMap<>(options.asCaseSensitiveMap());
    merged.keySet().removeIf(more::containsKey);
    merged.putAll(more.asCaseSensitiveMap());
    return merged;
  }

  private FileOpener opener(CaseInsensitiveStringMap more) {
    return format.opener(session, with(more), Scala.list(index().rootPaths()));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String formatName() {
    return format.shortName();
  }

  @Override
  public Class<? extends FileFormat> fallbackFileFormat() {
    return format.getClass();
  }

  @Override
  public boolean supportsDataType(DataType type) {
    return format.supportDataType(type);
  }

  @SuppressWarnings("MissingOverride") // Which of the two overrides depends on the Scala version.
  public Option<StructType> inferSchema(scala.collection.immutable.Seq<FileStatus> files) {
    return inferSchema((scala.collection.Seq<FileStatus>) files);
  }

  @SuppressWarnings("MissingOverride")
  public Option<StructType> inferSchema(scala.collection.Seq<FileStatus> files) {
    return Scala.io(() -> SchemaInference.infer(session, opener(options), Scala.list(files)));
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(
        TableCapability.BATCH_READ,
        TableCapability.BATCH_WRITE,
        TableCapability.TRUNCATE,
        TableCapability.OVERWRITE_DYNAMIC);
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {
      new MetadataColumn() {
        @Override
        public String name() {
          return FileFormat.METADATA_NAME();
        }

        @Override
        public DataType dataType() {
          return format.createFileMetadataCol().dataType();
        }

        @Override
        public boolean isNullable() {
          return false;
        }
      }
    };
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap more) {
    return new TableScanBuilder(new Relation(session, opener(more), index(), dataSchema()));
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return newWriteBuilder(info, partitioning());
  }

  WriteBuilder newWriteBuilder(LogicalWriteInfo info, Transform[] partitioning) {
    List<Path> roots = Scala.list(index().rootPaths());
    if (roots.size() != 1) {
      throw new IllegalArgumentException("Cannot write to a table of " + roots.size() + " paths");
    }
    List<String> partitionColumns =
        Arrays.stream(partitioning)
            .map(partition -> partition.references()[0].fieldNames()[0])
            .toList();
    TableWrite.Target target =
        new TableWrite.Target(
            session, format.format(), roots.get(0), partitionColumns, index()::refresh);
    return new TableWrite(target, new TableOptions(with(info.options()), session), info.schema());
  }
}
