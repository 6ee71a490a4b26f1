package io.btx.spark.write;

import io.btx.format.Tables;
import io.btx.spark.bridge.Scala;
import io.btx.spark.fs.FileSystems;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.*;
import org.slf4j.LoggerFactory;
import scala.Option;

/**
 * Keeps the data of a managed table that {@code saveAsTable} overwrites. Spark drops the table
 * before any source runs, so its folder is moved aside just before the drop, deleted once the new
 * table exists, and put back if the write fails.
 */
public final class ReplacedTables implements ExternalCatalogEventListener {
  private static final Set<ExternalCatalog> WATCHED =
      Collections.newSetFromMap(new WeakHashMap<>());

  /** By the table's location. */
  private static final Map<Path, Replaced> PENDING = new ConcurrentHashMap<>();

  private record Replaced(
      ExternalCatalog catalog,
      CatalogTable table,
      List<CatalogTablePartition> partitions,
      FileSystem fs,
      Path aside) {}

  private final ExternalCatalog catalog;
  private final Configuration defaultConf;

  private ReplacedTables(ExternalCatalog catalog, Configuration defaultConf) {
    this.catalog = catalog;
    this.defaultConf = defaultConf;
  }

  /**
   * Starts to listen to the session's catalog, but only when needed: touching it may start a
   * metastore.
   */
  public static void watchIfSaving(SparkSession session) {
    if (!isInSaveAsTable()) {
      return;
    }
    ExternalCatalogWithListener catalog = session.sharedState().externalCatalog();
    synchronized (WATCHED) {
      if (WATCHED.add(catalog)) {
        catalog.addListener(
            new ReplacedTables(catalog, session.sparkContext().hadoopConfiguration()));
      }
    }
  }

  @Override
  public void onEvent(ExternalCatalogEvent event) {
    if (event instanceof DropTablePreEvent drop && isInSaveAsTable()) {
      Scala.io(() -> moveAside(catalog.getTable(drop.database(), drop.name())));
    } else if (event instanceof CreateTableEvent created && isInSaveAsTable()) {
      PENDING
          .values()
          .removeIf(
              old ->
                  old.catalog.equals(catalog)
                      && old.table.database().equals(created.database())
                      && old.table.identifier().table().equals(created.name())
                      && Scala.io(() -> old.fs.delete(old.aside, true)));
    }
  }

  /** Nothing but the caller tells this drop from a DROP TABLE. */
  private static boolean isInSaveAsTable() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        frame.getClassName().startsWith("org.apache.spark.sql.")
                            && (frame.getMethodName().startsWith("saveAsTable")
                                || frame.getClassName().endsWith("SaveAsV1TableCommand"))));
  }

  private boolean moveAside(CatalogTable table) throws IOException {
    if (!table.tableType().equals(CatalogTableType.MANAGED())
        || !table.provider().exists(provider -> Tables.named(provider) != null)) {
      return false;
    }
    Path location = new Path(table.location());
    FileSystem fs =
        location.getFileSystem(
            SparkSession.getActiveSession().isDefined()
                ? SparkSession.active().sessionState().newHadoopConf()
                : defaultConf);
    List<CatalogTablePartition> partitions =
        table.tracksPartitionsInCatalog() && table.partitionColumnNames().nonEmpty()
            ? Scala.list(
                catalog.listPartitions(
                    table.database(), table.identifier().table(), Option.empty()))
            : List.of();
    Path aside =
        new Path(location.getParent(), "_replaced-" + location.getName() + "-" + UUID.randomUUID());
    OldFiles.retrying(() -> !fs.exists(location) || rename(fs, location, aside));
    LoggerFactory.getLogger(ReplacedTables.class)
        .info(
            "The old data of {} is in {} until its replacement is written",
            table.qualifiedName(),
            FileSystems.display(aside));
    PENDING.put(fs.makeQualified(location), new Replaced(catalog, table, partitions, fs, aside));
    return true;
  }

  private static boolean rename(FileSystem fs, Path from, Path to) throws IOException {
    if (!fs.rename(from, to)) {
      throw new IOException(
          "Cannot rename " + FileSystems.display(from) + " to " + FileSystems.display(to));
    }
    return true;
  }

  /** Brings back the table that a failed write to this location was to replace, if there is one. */
  static void restore(Path location, Throwable failure) {
    Replaced old = PENDING.remove(location);
    if (old == null
        || old.catalog.tableExists(old.table.database(), old.table.identifier().table())) {
      return;
    }
    try {
      OldFiles.retrying(
          () ->
              (!old.fs.exists(location) || old.fs.delete(location, true))
                  && rename(old.fs, old.aside, location));
      old.catalog.createTable(old.table, false);
      if (!old.partitions.isEmpty()) {
        old.catalog.createPartitions(
            old.table.database(), old.table.identifier().table(), Scala.seq(old.partitions), true);
      }
    } catch (Exception e) {
      failure.addSuppressed(
          new IOException(
              "Cannot restore the table "
                  + old.table.qualifiedName()
                  + ". Its old data is in "
                  + FileSystems.display(old.aside)
                  + " or back in place",
              e));
    }
  }
}
