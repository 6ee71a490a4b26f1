package io.btx.format.io;

/** A value that the column's type, or the format, cannot hold exactly. */
public final class ValueMismatchException extends FormatException {
  private ValueMismatchException(String message) {
    super(message);
  }

  /** Rows count from 1; 0 means that the row is not known. */
  public static ValueMismatchException reading(
      Input file, String column, long row, long offset, String cause) {
    String place = row > 0 ? "row " + row : "the row near offset " + offset;
    return new ValueMismatchException(
        "Cannot read "
            + file.name()
            + ", column `"
            + column
            + "`, "
            + place
            + ": "
            + cause
            + ". Give the column a wider type or string, or let the schema be inferred from all"
            + " files.");
  }

  public static ValueMismatchException writing(String column, long row, String cause) {
    return new ValueMismatchException(
        "Cannot write column `" + column + "`, row " + row + ": " + cause + ".");
  }
}
