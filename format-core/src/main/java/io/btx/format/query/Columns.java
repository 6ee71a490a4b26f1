package io.btx.format.query;

import io.btx.format.vector.Vector;
import java.io.IOException;

/** The columns of some rows, numbered as in {@link Query#columns}. */
public interface Columns {
  /** Valid at the rows that are still selected, and perhaps dictionary encoded. */
  Vector column(int column) throws IOException;
}
