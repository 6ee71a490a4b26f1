package io.btx.format.vector;

import static java.util.Objects.requireNonNull;

/** A value that a type or a format cannot hold. Whoever knows the file and column reports it. */
public final class UnfitValueException extends RuntimeException {
  private final int row;

  public UnfitValueException(int row, String cause) {
    super(cause);
    this.row = row;
  }

  /** The row of the vector. */
  public int row() {
    return row;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }

  /** The same problem, seen from the row of an enclosing vector. */
  public UnfitValueException atRow(int outerRow) {
    return new UnfitValueException(outerRow, reason());
  }
}
