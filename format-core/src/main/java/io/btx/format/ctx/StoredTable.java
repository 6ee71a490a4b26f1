package io.btx.format.ctx;

import io.btx.format.codec.ColumnDecoder;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.CorruptFileException;
import io.btx.format.io.FormatException;
import io.btx.format.io.Input;
import io.btx.format.io.MalformedException;
import io.btx.format.io.ValueMismatchException;
import io.btx.format.meta.FileMetadata;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.ReadOptions;
import io.btx.format.table.SegmentReader;
import io.btx.format.type.Limits;
import io.btx.format.type.Type;
import io.btx.format.vector.UnfitValueException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's row groups as stored, before its modify area is applied. */
final class StoredTable {
  /**
   * esProc makes larger groups only to keep equal values together, and then in files of many
   * megabytes.
   */
  private static final int USUAL_GROUP_ROWS = 1 << 18;

  private final Input input;
  private final CtxHeader header;
  private final CtxHeader.Table table;
  private final @Nullable Ownership ownership;
  private final ReadOptions options;

  /** The rows before each group, and at the end all of them. */
  private final long[] firstRows;

  /** Where each frame of a row-stored table is. */
  private final long[] rowFrames;

  StoredTable(
      Input input,
      CtxHeader header,
      CtxHeader.Table table,
      @Nullable Ownership ownership,
      ReadOptions options)
      throws IOException {
    this.input = input;
    this.header = header;
    this.table = table;
    this.ownership = ownership;
    this.options = options;
    Chain groupChain = chain(table.groupChain());
    if (table.groups() > groupChain.size() / Integer.BYTES) {
      throw new CorruptFileException(
          input,
          table.groupChain().first(),
          "the header counts more row groups than the file lists");
    }
    firstRows = new long[table.groups() + 1];
    rowFrames = new long[header.rowStored() ? table.groups() : 0];
    if (ownership != null && ownership.intact()) {
      int[] rows = ownership.metadata().segmentRows();
      for (int group = 0; group < Math.min(rows.length, groups()); group++) {
        firstRows[group + 1] = firstRows[group] + rows[group];
      }
    } else {
      readGroups(groupChain.readAll());
    }
    if (firstRows[groups()] != table.rows()) {
      throw new CorruptFileException(
          input,
          table.groupChain().first(),
          "the row groups hold "
              + firstRows[groups()]
              + " rows, but the header counts "
              + table.rows());
    }
  }

  private void readGroups(ValueInput in) throws FormatException {
    int bounds = 2 * table.dimensions().size();
    try {
      for (int group = 0; group < groups(); group++) {
        int rows = in.rawInt();
        if (rows < 0) {
          throw MalformedException.corrupt(in.position(), "a row group has " + rows + " rows");
        } else if (ownership == null && rows > Math.max(USUAL_GROUP_ROWS, input.length())) {
          throw MalformedException.corrupt(
              in.position(), "a row group has " + rows + " rows, more than the file has bytes");
        } else if (rows > Limits.GROUP_ROWS) {
          throw MalformedException.tooLarge(
              in.position(), "a row group of " + rows + " rows,", Limits.GROUP_ROWS);
        }
        firstRows[group + 1] = firstRows[group] + rows;
        if (header.rowStored()) {
          rowFrames[group] = in.raw40();
          for (int i = 0; i < bounds; i++) {
            in.skip();
          }
        }
      }
    } catch (MalformedException e) {
      throw e.in(input, table.groupChain().first());
    }
  }

  Input input() {
    return input;
  }

  CtxHeader header() {
    return header;
  }

  CtxHeader.Table table() {
    return table;
  }

  ReadOptions options() {
    return options;
  }

  @Nullable Ownership ownership() {
    return ownership;
  }

  int groups() {
    return table.groups();
  }

  long firstRow(int group) {
    return firstRows[Math.min(group, groups())];
  }

  /** 0 for a group past the last. */
  int rows(int group) {
    return (int) (firstRow(group + 1) - firstRow(group));
  }

  long[] rowFrames() {
    return rowFrames;
  }

  Chain chain(Link link) throws CorruptFileException {
    return new Chain(input, header.blockSize(), link);
  }

  /** A decoder of esProc's values, or with {@code ownColumn} from 0 of that column's own. */
  ColumnDecoder decoder(int ownColumn, Type wanted) {
    return FileMetadata.decoder(
        ownership == null ? null : ownership.metadata(), ownColumn, wanted, options);
  }

  /** Reads columns of {@link #table}; the column -1 is each row's parent, as a long. */
  SegmentReader reader(List<ColumnRequest> columns, int[] plan) throws IOException {
    return header.rowStored()
        ? new RowGroupReader(this, columns, plan)
        : new ColumnGroupReader(this, columns, plan);
  }

  ValueMismatchException unfit(String column, int group, UnfitValueException cause) {
    return ValueMismatchException.reading(
        input, column, firstRow(group) + cause.row() + 1, 0, cause.reason());
  }

  /** Checks the chains that only esProc reads in a file of ours. */
  void verifyChains() throws IOException {
    long[] expected = firstRows.clone();
    readGroups(chain(table.groupChain()).readAll());
    if (!Arrays.equals(expected, firstRows)) {
      throw new CorruptFileException(
          input, table.groupChain().first(), "the row counts do not agree with the metadata");
    }
    for (CtxHeader.Column column :
        header.rowStored() ? List.<CtxHeader.Column>of() : table.columns()) {
      SegmentChain.read(this, column);
    }
  }
}
