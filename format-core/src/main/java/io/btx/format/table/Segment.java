package io.btx.format.table;

/**
 * Rows that can be read alone: a btx segment or a ctx row group.
 *
 * @param index its place in {@link TableFile#segments}
 * @param start a file offset that stands for it: a split owns the segments that start inside it
 * @param rows how many rows the header gives it, or -1 if only reading can tell
 * @param proven whether a checksum vouches for that count
 */
public record Segment(int index, long start, long rows, boolean proven) {}
