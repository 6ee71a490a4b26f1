package io.btx.format.query;

/** What scans have done, added up. */
public final class ScanCounters {
  long segmentsRead;
  long segmentsSkipped;
  long rowsFiltered;

  public long segmentsRead() {
    return segmentsRead;
  }

  /** Ruled out, or answered, by statistics. */
  public long segmentsSkipped() {
    return segmentsSkipped;
  }

  /** Rows of the segments read that were not passed on. */
  public long rowsFiltered() {
    return rowsFiltered;
  }
}
