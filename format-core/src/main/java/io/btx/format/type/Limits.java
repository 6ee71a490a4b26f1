package io.btx.format.type;

/** Sizes past which input is refused at once, so that a damaged length cannot exhaust memory. */
public final class Limits {
  /** One string or binary value. */
  public static final int VALUE_BYTES = 256 << 20;

  /** One btx row, one decompressed ctx frame, or one column of a batch. */
  public static final int BLOCK_BYTES = 1 << 30;

  /** Field names, or a whole ctx header. */
  public static final int HEADER_BYTES = 128 << 20;

  public static final int COLUMNS = 100_000;

  /** Levels of lists, maps and structs. */
  public static final int NESTING = 100;

  /** Rows in one ctx row group. */
  public static final int GROUP_ROWS = 1 << 23;

  private Limits() {}
}
