package io.btx.format.table;

import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Map;

/**
 * Reads segments batch by batch. A column is decoded only when asked for, and only at the rows
 * asked for. Columns are numbered as they were requested.
 */
public interface SegmentReader {
  /**
   * Moves to the first batch of the plan's segment at this step, and returns its rows, perhaps 0.
   */
  int first(int step) throws IOException;

  /** Moves to the segment's next batch and returns its rows, or -1 if there is none. */
  default int next() throws IOException {
    return -1;
  }

  /** Announces columns that will all be asked for, so that they can be fetched together. */
  default void prefetch(int[] columns) throws IOException {}

  /** The column in the requested type, valid at the selected rows until the next batch. */
  Vector column(int column, Selection selection) throws IOException;

  /** Adds the types of the batch's values, whatever type was requested. */
  void observe(int column, TypeProfile profile) throws IOException;

  /** Adds the bytes that the column takes in this batch, by the name of their encoding. */
  void measure(int column, Map<String, Long> bytesByEncoding) throws IOException;
}
