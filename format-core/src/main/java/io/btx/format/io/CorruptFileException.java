package io.btx.format.io;

/** The file is damaged, cut short, or not of this format. */
public final class CorruptFileException extends FormatException {
  public CorruptFileException(Input file, long offset, String cause) {
    this(file, offset, cause, "Restore the file from a copy, or write it again");
  }

  public CorruptFileException(Input file, long offset, String cause, String remedy) {
    super(
        "Cannot read " + file.name() + " at offset " + offset + ": " + cause + ". " + remedy + ".");
  }

  public static CorruptFileException cutShort(Input file, long needed) {
    return new CorruptFileException(
        file, file.length(), "the file is cut short; it ends here but refers to offset " + needed);
  }

  public static CorruptFileException checksum(Input file, long offset, String what) {
    return new CorruptFileException(file, offset, "the checksum of " + what + " does not match");
  }

  public static CorruptFileException shrank(Input file, long offset) {
    return new CorruptFileException(
        file, offset, "the file became shorter while it was being read", "Read it again");
  }
}
