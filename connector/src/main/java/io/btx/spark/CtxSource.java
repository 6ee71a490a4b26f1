package io.btx.spark;

import io.btx.format.Tables;

/** {@code spark.read.format("ctx")}. */
public final class CtxSource extends EsprocSource {
  public CtxSource() {
    super(new Fallback());
  }

  /** What Spark uses for {@code save}, catalog tables and streams. */
  public static final class Fallback extends EsprocFileFormat {
    public Fallback() {
      super(Tables.CTX);
    }
  }
}
