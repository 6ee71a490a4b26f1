package io.btx.format.ctx;

import io.btx.format.codec.Dialect;
import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.io.Spool;
import io.btx.format.meta.MetadataWriter;
import io.btx.format.table.TableWriter;
import io.btx.format.table.WriteOptions;
import io.btx.format.type.Schema;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a columnar ctx of format 4: the header, our metadata, the row counts, every segment chain,
 * and then each column's frames, each chain in consecutive blocks.
 */
final class CtxWriter extends TableWriter {
  private static final int GROUP_ROWS = 32_768;

  /** A table with a key is also read a few rows at a time, which costs a whole group. */
  private static final int KEYED_GROUP_ROWS = 4096;

  private static final long GROUP_BYTES = 16 << 20;

  /** Wide tables get larger groups, so that their frames are still worth a read. */
  private static final long BYTES_PER_COLUMN = 16 << 10;

  private static final long MAX_GROUP_BYTES = 64 << 20;

  private static final int MIN_BLOCK_SIZE = 4096;
  private static final int MAX_BLOCK_SIZE = 65_536;

  /**
   * esProc corrupts a file whose header outgrows its chain, so it gets room for index names and
   * such.
   */
  private static final int HEADER_ROOM = 1024;

  private final WriteOptions options;
  private final MetadataWriter metadata;
  private final Spool spool;
  private final List<List<String>> structs = new ArrayList<>();
  private final ColumnWriter[] columns;

  /** The schema's columns in stored order: dimensions first. */
  private final int[] order;

  private final FrameEncoder encoder = new FrameEncoder();
  private final ByteSink scratch = new ByteSink();
  private final ByteSink rowCounts = new ByteSink();

  CtxWriter(Schema schema, WriteOptions given) {
    super(
        schema,
        given,
        given.key().isEmpty() ? GROUP_ROWS : KEYED_GROUP_ROWS,
        Math.min(MAX_GROUP_BYTES, Math.max(GROUP_BYTES, BYTES_PER_COLUMN * schema.size())));
    // esProc segments only by the first dimension.
    options =
        given.key().isEmpty() && !given.segmentBy().isEmpty()
            ? given.withKey(given.segmentBy())
            : given;
    if (!options.segmentBy().isEmpty() && !options.segmentBy().equals(options.key().get(0))) {
      throw new IllegalArgumentException(
          "A ctx can be segmented only by the first column of its key, `"
              + options.key().get(0)
              + "`");
    }
    metadata = new MetadataWriter(schema, options);
    spool = new Spool(options.spoolDirectory());
    int[] key = metadata.key().columns();
    order =
        IntStream.concat(Arrays.stream(key), IntStream.range(0, schema.size()))
            .distinct()
            .toArray();
    columns = new ColumnWriter[schema.size()];
    Dialect dialect = Dialect.buffer(structs);
    for (int i = 0; i < order.length; i++) {
      columns[order[i]] =
          new ColumnWriter(schema.field(order[i]).type(), i < key.length, dialect, options);
    }
  }

  @Override
  protected void writeSegment(Vector[] vectors, int rows) throws IOException {
    metadata.addSegment(vectors, rows);
    rowCounts.putInt(rows);
    for (int column = 0; column < columns.length; column++) {
      try {
        columns[column].add(
            vectors[column], metadata.addColumn(column, vectors[column]), encoder, scratch, spool);
      } catch (UnfitValueException e) {
        throw unfit(column, e);
      }
    }
  }

  /** The largest size whose padding, about two blocks a column, stays under one percent. */
  private int blockSize() {
    long affordable = spool.size() / 100 / (2L * columns.length + 3);
    return (int) Math.max(MIN_BLOCK_SIZE, Math.min(MAX_BLOCK_SIZE, Long.highestOneBit(affordable)));
  }

  @Override
  protected void writeFile(OutputStream out) throws IOException {
    metadata.endSegments();
    ByteSink section = new ByteSink();
    section.putInt(0);
    for (ColumnWriter column : columns) {
      metadata.addBlob(column.directory()).write(section);
    }
    long metadataBytes = metadata.size(section.size());
    if (metadataBytes > Integer.MAX_VALUE) {
      throw new IOException(
          "A ctx file's Bloom filters and statistics must stay below 2 GB. Write several files, for"
              + " example with maxRecordsPerFile");
    }
    List<ColumnWriter> stored = Arrays.stream(order).mapToObj(column -> columns[column]).toList();
    List<String> names = Ownership.storedNames(schema());
    HeaderWriter headerWriter =
        new HeaderWriter(
            Arrays.stream(order).mapToObj(names::get).toList(),
            stored,
            structs,
            metadata.key(),
            options,
            rowCounts.size() / Integer.BYTES,
            rowsWritten());
    // Links have a fixed size, so a header with any layout has the final one's length.
    int blockSize = blockSize();
    int headerBytes =
        headerWriter.write(Layout.of(blockSize, 1, 0, 0, stored)).size() + HEADER_ROOM;
    Layout layout =
        Layout.of(blockSize, headerBytes, (int) metadataBytes, rowCounts.size(), stored);
    ByteSink header = headerWriter.write(layout);
    Bytes.setInt(section.array(), 0, header.crc32c());
    header.fill(0, HEADER_ROOM);

    ChainOutput chains = new ChainOutput(out, blockSize);
    header.writeTo(chains);
    chains.endChain();
    chains.flush();
    metadata.writeTo(out, section);
    chains.skip(metadataBytes);
    chains.endChain();
    rowCounts.writeTo(chains);
    chains.endChain();
    for (int i = 0; i < stored.size(); i++) {
      writeSegmentChain(stored.get(i), layout.data().get(i), blockSize, chains);
    }
    for (ColumnWriter column : stored) {
      for (ColumnWriter.Piece piece : column.pieces()) {
        spool.copyTo(chains, piece.offset(), piece.frameBytes());
      }
      chains.endChain();
    }
    chains.flush();
  }

  private void writeSegmentChain(ColumnWriter column, Link data, int blockSize, ChainOutput chains)
      throws IOException {
    long offset = 0;
    for (ColumnWriter.Piece piece : column.pieces()) {
      scratch.setSize(0);
      scratch.putNumber(data.position(offset, blockSize), Link.POINTER);
      scratch.writeTo(chains);
      spool.copyTo(chains, piece.offset() + piece.frameBytes(), piece.boundsBytes());
      offset += piece.frameBytes();
    }
    chains.endChain();
  }

  @Override
  public void close() throws IOException {
    try (spool) {
      metadata.close();
    }
  }
}
