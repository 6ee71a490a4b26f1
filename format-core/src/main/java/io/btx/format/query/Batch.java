package io.btx.format.query;

import java.io.IOException;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
/** Some rows of a scan. Columns are numbered as in {@link Query#columns}. */
public interface Batch {
  Selection selection();

  /** Valid at the selected rows, and perhaps dictionary encoded. */
  Vector column(int column) throws IOException;

  /** The selected rows of a column, flat and numbered from 0. */
  Vector compact(int column) throws IOException;
}
