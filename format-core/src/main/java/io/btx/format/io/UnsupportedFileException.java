package io.btx.format.io;

/** The file may be sound, but it uses something unknown to this version or exceeds a limit. */
public final class UnsupportedFileException extends FormatException {
  public UnsupportedFileException(Input file, long offset, String what, String remedy) {
    super(
        "Cannot read "
            + file.name()
            + " at offset "
            + offset
            + ": "
            + what
            + " is not supported. "
            + remedy
            + ".");
  }
}
