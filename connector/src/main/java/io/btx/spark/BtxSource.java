package io.btx.spark;

import io.btx.format.Tables;

/** {@code spark.read.format("btx")}. */
public final class BtxSource extends EsprocSource {
  public BtxSource() {
    super(new Fallback());
  }

  /** What Spark uses for {@code save}, catalog tables and streams. */
  public static final class Fallback extends EsprocFileFormat {
    public Fallback() {
      super(Tables.BTX);
    }
  }
}
