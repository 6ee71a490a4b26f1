package io.btx.format.query;

import io.btx.format.table.ColumnStatistics;
import io.btx.format.table.Segment;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The statistics of a scan's columns, loaded as they are needed. */
interface Bounds {
  /** Null if nothing is known of the column in this segment. */
  @Nullable ColumnStatistics of(int column, Segment segment) throws IOException;
}
