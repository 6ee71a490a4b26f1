package io.btx.spark;

import io.btx.format.Tables;
import io.btx.spark.bridge.Scala;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * A catalog whose table names are paths, for {@code writeTo} and the other V2 writes. It keeps no
 * state. Its option {@code format} is btx or ctx, and defaults to the catalog's own name.
 */
@SuppressWarnings(
    "deprecation") // Spark 3.5 has no other way to create a table or to give its schema.
public final class PathCatalog implements TableCatalog {
  private String name = "";
  private String format = "";

  /** Hides that the table is a FileTable, which Spark would divert to its V1 write. */
  private record PathTable(EsprocTable files, Transform[] partitioning)
      implements SupportsRead, SupportsWrite, SupportsMetadataColumns {
    @Override
    public String name() {
      return files.name();
    }

    @Override
    public StructType schema() {
      return files.schema();
    }

    @Override
    public Set<TableCapability> capabilities() {
      return files.capabilities();
    }

    @Override
    public MetadataColumn[] metadataColumns() {
      return files.metadataColumns();
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return files.newScanBuilder(options);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
      return files.newWriteBuilder(info, partitioning);
    }
  }

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap options) {
    name = catalogName;
    format = options.getOrDefault("format", catalogName).toLowerCase(Locale.ROOT);
    if (Tables.named(format) == null) {
      throw new IllegalArgumentException("Set spark.sql.catalog." + name + ".format to btx or ctx");
    }
  }

  @Override
  public String name() {
    return name;
  }

  private static FileSystem fileSystem(Path path) throws IOException {
    return path.getFileSystem(SparkSession.active().sessionState().newHadoopConf());
  }

  private EsprocTable files(Identifier table, @Nullable StructType schema) {
    EsprocFileFormat fileFormat =
        format.equals(Tables.BTX.name()) ? new BtxSource.Fallback() : new CtxSource.Fallback();
    return new EsprocTable(
        SparkSession.active(),
        table.name(),
        fileFormat,
        CaseInsensitiveStringMap.empty(),
        List.of(table.name()),
        schema);
  }

  /** An empty folder is no table, so a failed create can be run again. */
  @Override
  public boolean tableExists(Identifier table) {
    Path path = new Path(table.name());
    return Scala.io(
        () ->
            fileSystem(path).exists(path)
                && fileSystem(path)
                        .listStatus(path, entry -> !entry.getName().matches("[_.][^=]*"))
                        .length
                    > 0);
  }

  @Override
  public Table loadTable(Identifier table) throws NoSuchTableException {
    if (!tableExists(table)) {
      throw new NoSuchTableException(table);
    }
    EsprocTable files = files(table, null);
    return new PathTable(files, files.partitioning());
  }

  @Override
  public Table createTable(
      Identifier table, StructType schema, Transform[] partitioning, Map<String, String> properties)
      throws TableAlreadyExistsException {
    if (tableExists(table)) {
      throw new TableAlreadyExistsException(table);
    } else if (!properties.getOrDefault(PROP_PROVIDER, format).equalsIgnoreCase(format)) {
      throw new IllegalArgumentException(
          "The catalog "
              + name
              + " holds "
              + format
              + " tables, not "
              + properties.get(PROP_PROVIDER));
    } else if (!Arrays.stream(partitioning)
        .allMatch(partition -> partition.name().equals("identity"))) {
      throw new IllegalArgumentException(
          "A table at a path can be partitioned only by plain columns");
    }
    Path path = new Path(table.name());
    Scala.io(() -> fileSystem(path).mkdirs(path));
    return new PathTable(files(table, schema), partitioning);
  }

  /**
   * Never deletes data: Spark drops a table before it knows that the replacement can be written.
   */
  @Override
  public boolean dropTable(Identifier table) {
    if (tableExists(table)) {
      throw new UnsupportedOperationException(
          "A table at a path cannot be dropped or replaced. Overwrite its rows, or delete "
              + table.name());
    }
    return false;
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public Table alterTable(Identifier table, TableChange... changes) {
    throw new UnsupportedOperationException(
        "A table at a path cannot be altered. Append files with the new columns, and they are"
            + " merged by name");
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw new UnsupportedOperationException("A table at a path cannot be renamed. Move its folder");
  }
}
