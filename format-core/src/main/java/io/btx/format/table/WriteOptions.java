package io.btx.format.table;

import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/**
 * How to write a file.
 *
 * @param esprocZone the zone of the esProc that will read the file
 * @param key the columns that the rows are meant to be sorted by
 * @param segmentBy a column whose runs of equal values must stay in one segment, or empty
 * @param spoolDirectory where a large file waits until its header is known
 */
public record WriteOptions(
    ZoneId esprocZone,
    Compression compression,
    List<String> key,
    String segmentBy,
    List<String> bloomFilterColumns,
    Path spoolDirectory) {
  public static final WriteOptions DEFAULT =
      new WriteOptions(
          ZoneOffset.UTC,
          Compression.LZ4,
          List.of(),
          "",
          List.of(),
          Path.of(System.getProperty("java.io.tmpdir")));

  /** How ctx frames are packed. A btx has no compression. */
  public enum Compression {
    LZ4,
    LZ4HC,
    NONE
  }

  public WriteOptions withEsprocZone(ZoneId zone) {
    return new WriteOptions(zone, compression, key, segmentBy, bloomFilterColumns, spoolDirectory);
  }

  public WriteOptions withCompression(Compression packing) {
    return new WriteOptions(
        esprocZone, packing, key, segmentBy, bloomFilterColumns, spoolDirectory);
  }

  public WriteOptions withKey(String... columns) {
    return new WriteOptions(
        esprocZone, compression, List.of(columns), segmentBy, bloomFilterColumns, spoolDirectory);
  }

  public WriteOptions withSegmentBy(String column) {
    return new WriteOptions(
        esprocZone, compression, key, column, bloomFilterColumns, spoolDirectory);
  }

  public WriteOptions withBloomFilters(String... columns) {
    return new WriteOptions(
        esprocZone, compression, key, segmentBy, List.of(columns), spoolDirectory);
  }

  public WriteOptions withSpoolDirectory(Path directory) {
    return new WriteOptions(esprocZone, compression, key, segmentBy, bloomFilterColumns, directory);
  }
}
