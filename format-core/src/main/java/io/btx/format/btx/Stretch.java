package io.btx.format.btx;

import org.jspecify.annotations.Nullable;

/**
 * The bytes of a segment.
 *
 * @param firstRow the rows before it, or -1 if that is not known
 * @param rows -1 if not known
 * @param own what our metadata says of it, or null if esProc wrote it
 */
record Stretch(long start, long end, long firstRow, long rows, @Nullable OwnSegment own) {}
