package io.btx.format.query;

import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;

/** Some rows of a scan. Columns are numbered as in {@link Query#columns}. */
public interface Batch extends Columns {
  Selection selection();

  /** The selected rows of a column, flat and numbered from 0. */
  Vector compact(int column) throws IOException;
}
