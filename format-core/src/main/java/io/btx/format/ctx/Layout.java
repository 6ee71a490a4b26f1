package io.btx.format.ctx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Where each part of a file of ours goes. */
record Layout(
    int blockSize,
    Link header,
    CtxHeader.Area metadata,
    Link rowCounts,
    List<Link> segments,
    List<Link> data,
    long fileSize) {
  /** Positions are five bytes long. */
  private static final long MAX_FILE_SIZE = 1L << 40;

  static Layout of(
      int blockSize,
      int headerBytes,
      int metadataBytes,
      int rowCountBytes,
      List<ColumnWriter> columns)
      throws IOException {
    Link header = Link.contiguous(0, headerBytes, blockSize);
    long metadataStart = (long) header.count() * blockSize;
    long next = metadataStart + (metadataBytes + blockSize - 1L) / blockSize * blockSize;
    List<Link> chains = new ArrayList<>();
    LongStream sizes =
        LongStream.concat(
            columns.stream().mapToLong(ColumnWriter::segmentBytes),
            columns.stream().mapToLong(ColumnWriter::dataBytes));
    for (long size : LongStream.concat(LongStream.of(rowCountBytes), sizes).toArray()) {
      Link chain = Link.contiguous(next, size, blockSize);
      chains.add(chain);
      next += (long) chain.count() * blockSize;
    }
    if (next >= MAX_FILE_SIZE) {
      throw new IOException(
          "A ctx file must stay below 1 TiB. Write several files, for example with"
              + " maxRecordsPerFile");
    }
    int count = columns.size();
    return new Layout(
        blockSize,
        new Link(0, header.last(), 0, header.count()),
        new CtxHeader.Area(metadataStart, metadataBytes),
        chains.get(0),
        chains.subList(1, 1 + count),
        chains.subList(1 + count, chains.size()),
        next);
  }
}
