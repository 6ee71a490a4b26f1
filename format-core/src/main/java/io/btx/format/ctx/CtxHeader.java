package io.btx.format.ctx;

import io.btx.format.codec.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ctx header.
 *
 * @param framed whether frames have an LZ4 length besides their raw one
 * @param metadata where a pointer of ours says the metadata area is
 * @param wideSpellings how many of two counts are in the five-byte form, which esProc never saves
 * @param bytes the whole header, which dictionaries are read from
 */
record CtxHeader(
    int blockSize,
    Link link,
    int version,
    boolean rowStored,
    boolean framed,
    boolean updateMarks,
    @Nullable Area metadata,
    long fileSize,
    @Nullable String zoneExpression,
    Dialect dialect,
    Table base,
    int wideSpellings,
    byte[] bytes,
    int length) {
  static final int LATEST_VERSION = 4;
  static final int LATEST_TABLE_VERSION = 5;
  static final int RESERVED_BYTES = 31;

  /**
   * Our pointer takes the last of the bytes that esProc leaves unassigned: "btx", position, length.
   */
  static final int POINTER_OFFSET = 49;

  static final int POINTER_MAGIC = 0x627478;

  record Area(long start, int length) {}

  /**
   * A base table or an attached one.
   *
   * @param groupChain the row counts; in a row-stored table, the whole segment chain
   * @param rowData the frames of a row-stored table
   */
  record Table(
      String name,
      int version,
      int groups,
      long rows,
      Link groupChain,
      Link rowData,
      Link modifications,
      List<Column> columns,
      boolean unique,
      boolean sorted,
      @Nullable Column guide,
      List<String> indexes,
      @Nullable String segmentColumn,
      List<Table> attached) {
    List<Column> dimensions() {
      return columns.stream().filter(Column::dimension).toList();
    }
  }

  /**
   * A column.
   *
   * @param bounded whether its segment chain has a minimum, a maximum and a first value
   * @param dictionary where its public dictionary is in the header, or -1
   * @param summary esProc's column type
   */
  record Column(
      String name,
      boolean dimension,
      boolean key,
      Link data,
      Link segments,
      boolean bounded,
      int dictionary,
      int summary) {}
}
