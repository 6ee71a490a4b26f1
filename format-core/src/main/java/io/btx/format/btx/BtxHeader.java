package io.btx.format.btx;

import io.btx.format.codec.Dialect;
import io.btx.format.codec.UnsizedBlock;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.Bytes;
import io.btx.format.io.CorruptFileException;
import io.btx.format.io.Input;
import io.btx.format.io.MalformedException;
import io.btx.format.type.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * The fields of a btx header, as esProc sees them.
 *
 * @param perSegment rows, or for a grouped file groups, in every segment but the last
 * @param ends where each segment ends; none in a normal file
 * @param spareStart where the unused slots start; they end at {@code namesStart}
 */
record BtxHeader(
    int kind,
    int reserved,
    long total,
    long perSegment,
    long lastCount,
    long[] ends,
    long spareStart,
    long namesStart,
    List<String> names,
    int namesCrc,
    long dataStart) {
  static final int NORMAL = 0x50;
  static final int SEGMENTED = 0x10;
  static final int GROUPED = 0x70;
  static final int KIND_OFFSET = 5;
  static final int SLOTS_OFFSET = 42;

  static BtxHeader read(Input input) throws IOException {
    long base = 0;
    try {
      ValueInput in =
          new ValueInput(Dialect.PLAIN)
              .reset(input.read(0, (int) Math.min(SLOTS_OFFSET, input.length())));
      in.take(KIND_OFFSET);
      int kind = in.rawByte();
      if (kind != NORMAL && kind != SEGMENTED && kind != GROUPED) {
        throw MalformedException.unknown(KIND_OFFSET, "the header kind", kind);
      }
      int reserved = in.rawInt();
      long total = in.rawLong();
      boolean counted = kind == SEGMENTED || (kind == GROUPED && reserved > 0);
      long perSegment = counted ? in.rawLong() : 0;
      long lastCount = counted ? in.rawLong() : 0;
      long used = kind == NORMAL ? 0 : in.rawInt() + 1L;
      long slots = kind == NORMAL ? 0 : in.rawInt();
      if (kind != NORMAL && (used < 1 || used > slots || used > Limits.HEADER_BYTES / Long.BYTES)) {
        throw MalformedException.corrupt(
            in.position() - 8, "the header has " + used + " segments in " + slots + " slots");
      }
      long namesStart = in.position() + slots * Long.BYTES;
      if (namesStart >= input.length()) {
        throw CorruptFileException.cutShort(input, namesStart + 1);
      }
      byte[] table = input.read(in.position(), (int) used * Long.BYTES);
      long[] ends = new long[(int) used];
      Arrays.setAll(ends, i -> Bytes.getLong(table, i * Long.BYTES));
      long spareStart = in.position() + used * Long.BYTES;
      base = namesStart;
      return UnsizedBlock.parse(
          length -> input.read(namesStart, length),
          input.length() - namesStart,
          Limits.HEADER_BYTES,
          Dialect.PLAIN,
          names -> {
            List<String> fields = names.readNames();
            int crc = Bytes.crc32c(names.bytes(), 0, names.position());
            return new BtxHeader(
                kind,
                reserved,
                total,
                perSegment,
                lastCount,
                ends,
                spareStart,
                namesStart,
                fields,
                crc,
                namesStart + names.position());
          });
    } catch (MalformedException e) {
      throw e.in(input, base);
    }
  }

  /** Where the rows end by the header, which must be where the file does. */
  void requireLength(Input input) throws CorruptFileException {
    long end = kind == NORMAL ? input.length() : Math.max(dataStart, ends[ends.length - 1]);
    if (end > input.length()) {
      throw CorruptFileException.cutShort(input, end);
    } else if (end < input.length()) {
      throw new CorruptFileException(
          input,
          end,
          "the header ends the rows here, but " + (input.length() - end) + " more bytes follow",
          "If esProc is still writing the file, wait. If its export failed, cut the file to "
              + end
              + " bytes to get back the rows from before");
    }
  }
}
