package io.btx.format.io;

import java.io.IOException;

/**
 * A problem with a file's contents. The message gives the file, the place, the cause and a remedy.
 */
public abstract class FormatException extends IOException {
  FormatException(String message) {
    super(message);
  }
}
