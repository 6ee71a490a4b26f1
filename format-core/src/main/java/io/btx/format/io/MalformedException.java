package io.btx.format.io;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;

/**
 * Bad bytes in a buffer. Whoever knows the buffer's file turns this into a {@link FormatException}.
 */
public final class MalformedException extends RuntimeException {
  private enum Reason {
    CORRUPT,
    INCOMPLETE,
    UNKNOWN,
    TOO_LARGE
  }

  private final int position;
  private final Reason reason;

  private MalformedException(int position, String message, Reason reason) {
    // A row that crosses the end of a read buffer is routine, so no stack trace is taken.
    super(message, null, false, false);
    this.position = position;
    this.reason = reason;
  }

  public static MalformedException corrupt(int position, String cause) {
    return new MalformedException(position, cause, Reason.CORRUPT);
  }

  /** The buffer ends inside an item. */
  public static MalformedException incomplete(int position) {
    return new MalformedException(
        position, "the data is cut short inside a value", Reason.INCOMPLETE);
  }

  /** A version, kind or tag that a later release may have introduced. */
  public static MalformedException unknown(int position, String what, int code) {
    return new MalformedException(
        position,
        what + " 0x" + HexFormat.of().withUpperCase().toHexDigits((byte) code),
        Reason.UNKNOWN);
  }

  public static MalformedException tooLarge(int position, String what, long limit) {
    return new MalformedException(
        position, what + " above the limit of " + limit, Reason.TOO_LARGE);
  }

  public boolean isIncomplete() {
    return reason == Reason.INCOMPLETE;
  }

  /** The error for a buffer whose first byte lies at {@code base} in the file. */
  public FormatException in(Input file, long base) {
    return at(file, base + position);
  }

  /** The error for a buffer that has no exact place in the file, as after decompression. */
  public FormatException at(Input file, long offset) {
    String message = requireNonNull(getMessage());
    return switch (reason) {
      case CORRUPT, INCOMPLETE -> new CorruptFileException(file, offset, message);
      case UNKNOWN ->
          new UnsupportedFileException(
              file,
              offset,
              message,
              "Unless the file is damaged, a newer release wrote it: upgrade this library");
      case TOO_LARGE ->
          new UnsupportedFileException(
              file, offset, message, "Unless the file is damaged, write it again in smaller parts");
    };
  }
}
