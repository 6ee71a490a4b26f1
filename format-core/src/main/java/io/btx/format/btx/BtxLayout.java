package io.btx.format.btx;

import io.btx.format.io.CorruptFileException;
import io.btx.format.io.Input;
import io.btx.format.meta.FileMetadata;
import io.btx.format.table.ReadOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file's segments, once its header has been checked against its length and our metadata.
 *
 * @param appended whether esProc has added rows to a file of ours
 */
record BtxLayout(List<Stretch> stretches, @Nullable FileMetadata metadata, boolean appended) {
  static BtxLayout of(Input input, BtxHeader header, ReadOptions options) throws IOException {
    // Either sign is enough, so one damaged field cannot make our file pass for esProc's.
    boolean own =
        header.reserved() == OwnSegment.MARKER || header.perSegment() == OwnSegment.PER_SEGMENT;
    if (header.names().isEmpty() && header.dataStart() < input.length()) {
      throw new CorruptFileException(input, header.namesStart(), "the file has rows but no fields");
    }
    header.requireLength(input);
    return own
        ? own(
            input,
            header,
            FileMetadata.read(input, header.spareStart(), header.namesStart(), options))
        : new BtxLayout(foreign(input, header), null, false);
  }

  private static List<Stretch> foreign(Input input, BtxHeader header) throws IOException {
    if (header.dataStart() == input.length() && header.total() == 0) {
      return List.of();
    } else if (header.kind() == BtxHeader.NORMAL) {
      return List.of(new Stretch(header.dataStart(), input.length(), 0, -1, null));
    }
    int last = header.ends().length - 1;
    long perSegment = header.perSegment();
    boolean counted = header.kind() == BtxHeader.SEGMENTED && header.total() != 0;
    if (counted
        && (perSegment <= 0
            || header.lastCount() < 0
            || header.total() > input.length()
            || last * (double) perSegment + header.lastCount() != header.total())) {
      throw new CorruptFileException(input, 10, "the header's row counts do not add up");
    }
    List<Stretch> stretches = new ArrayList<>();
    long start = header.dataStart();
    for (int i = 0; i <= last; i++) {
      long end = header.ends()[i];
      if (end < start) {
        throw new CorruptFileException(
            input,
            header.spareStart() - (last + 1L - i) * Long.BYTES,
            "segment " + (i + 1) + " ends before it starts");
      }
      long rows = i < last ? perSegment : header.lastCount();
      if (end > start || (counted && rows > 0)) {
        stretches.add(
            new Stretch(
                start, end, counted || i == 0 ? i * perSegment : -1, counted ? rows : -1, null));
      }
      start = end;
    }
    return stretches;
  }

  private record Section(int kind, int namesCrc, long lastCount, List<OwnSegment> segments) {}

  private static BtxLayout own(Input input, BtxHeader header, FileMetadata metadata)
      throws IOException {
    int[] rows = metadata.segmentRows();
    int timeColumns = OwnSegment.timeColumns(metadata.schema()).length;
    Section section =
        metadata.section(
            in ->
                new Section(
                    in.rawByte(),
                    in.rawInt(),
                    in.readLong(),
                    Stream.generate(() -> OwnSegment.read(in, timeColumns))
                        .limit(rows.length)
                        .toList()));
    if (section.namesCrc != header.namesCrc()
        || header.names().size() != metadata.schema().size()) {
      throw CorruptFileException.checksum(input, header.namesStart(), "the field names");
    }
    boolean agrees =
        header.kind() == section.kind
            && header.perSegment() == OwnSegment.PER_SEGMENT
            && header.ends().length == Math.max(1, rows.length);
    List<Stretch> stretches = new ArrayList<>();
    long end = header.dataStart();
    long total = 0;
    for (int i = 0; agrees && i < rows.length; i++) {
      OwnSegment segment = section.segments.get(i);
      stretches.add(new Stretch(end, end + segment.length(), total, rows[i], segment));
      end += segment.length();
      total += rows[i];
      agrees = i == rows.length - 1 || header.ends()[i] == end;
    }
    long added = header.total() - total;
    long addedCount = header.lastCount() - section.lastCount;
    boolean appended = header.reserved() != OwnSegment.MARKER;
    if (!appended) {
      agrees &= added == 0 && addedCount == 0 && end == input.length();
    } else if (header.kind() == BtxHeader.GROUPED) {
      agrees &=
          header.reserved() == 1 && addedCount > 0 && added >= addedCount && end < input.length();
    } else {
      agrees &= header.reserved() == 0 && added > 0 && added == addedCount && end < input.length();
    }
    if (!agrees) {
      throw new CorruptFileException(
          input, BtxHeader.KIND_OFFSET, "the header does not agree with the file's metadata");
    }
    if (appended) {
      stretches.add(new Stretch(end, input.length(), total, added, null));
    }
    return new BtxLayout(stretches, metadata, appended);
  }
}
