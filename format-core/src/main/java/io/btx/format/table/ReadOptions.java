package io.btx.format.table;

import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * How to read a file.
 *
 * @param esprocZone the zone of the esProc that wrote the file, to repair its dates
 * @param bufferBytes how much one read may fetch ahead: per file in btx, per column in ctx
 * @param attachedTable the attached table of a ctx to read, or empty for the base table
 * @param rawRows whether a ctx zone with update marks may be read as stored
 */
public record ReadOptions(
    ZoneId esprocZone,
    int bufferBytes,
    boolean caseSensitive,
    String attachedTable,
    boolean rawRows)
    implements Serializable {
  public static final ReadOptions DEFAULT =
      new ReadOptions(ZoneOffset.UTC, 256 << 10, true, "", false);

  public ReadOptions withEsprocZone(ZoneId zone) {
    return new ReadOptions(zone, bufferBytes, caseSensitive, attachedTable, rawRows);
  }

  public ReadOptions withBufferBytes(int bytes) {
    return new ReadOptions(esprocZone, bytes, caseSensitive, attachedTable, rawRows);
  }

  public ReadOptions withAttachedTable(String name) {
    return new ReadOptions(esprocZone, bufferBytes, caseSensitive, name, rawRows);
  }
}
