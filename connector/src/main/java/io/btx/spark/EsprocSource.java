package io.btx.spark;

import io.btx.spark.bridge.Scala;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The DataSource V2 provider of a format. */
public abstract class EsprocSource implements FileDataSourceV2 {
  private final EsprocFileFormat format;
  private @Nullable Table loaded;

  EsprocSource(EsprocFileFormat format) {
    this.format = format;
    SessionHooks.guardReplacedTables();
  }

  @Override
  public String shortName() {
    return format.shortName();
  }

  @Override
  public Class<? extends FileFormat> fallbackFileFormat() {
    return format.getClass();
  }

  @Override
  public Table getTable(CaseInsensitiveStringMap options) {
    return getTable(options, null);
  }

  @Override
  public Table getTable(CaseInsensitiveStringMap options, @Nullable StructType schema) {
    var paths = getPaths(options);
    return new EsprocTable(
        sparkSession(),
        getTableName(options, paths),
        format,
        getOptionsWithoutPaths(options),
        Scala.list(paths),
        schema);
  }

  /** The trait's private variable, which a Java class must supply. */
  @Override
  public @Nullable Table org$apache$spark$sql$execution$datasources$v2$FileDataSourceV2$$t() {
    return loaded;
  }

  @Override
  public void org$apache$spark$sql$execution$datasources$v2$FileDataSourceV2$$t_$eq(
      @Nullable Table table) {
    loaded = table;
  }
}
