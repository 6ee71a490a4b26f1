package io.btx.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file that is read by position. */
public interface Input extends Closeable {
  /** A stretch of the file and where to put it. */
  record Range(long position, byte[] into, int offset, int length) {}

  /** The path or URI, for error messages. */
  String name();

  long length();

  /** Reads exactly {@code length} bytes. */
  void read(long position, byte[] into, int offset, int length) throws IOException;

  /** Reads ranges that do not overlap; storage that can do so fetches them together. */
  default void read(List<Range> ranges) throws IOException {
    for (Range range : ranges) {
      read(range.position, range.into, range.offset, range.length);
    }
  }

  /** Reads into a new array that ends in {@link Bytes#PADDING}, after checking the range. */
  default byte[] read(long position, int length) throws IOException {
    if (position < 0 || length < 0 || position > length() - length) {
      throw CorruptFileException.cutShort(this, position + length);
    }
    byte[] bytes = Bytes.padded(length);
    read(position, bytes, 0, length);
    return bytes;
  }

  /** Opens the file whose name is this one's plus the suffix, or returns null if there is none. */
  @Nullable Input sibling(String suffix) throws IOException;

  /** Opens a local file. */
  static Input open(Path path) throws IOException {
    return new LocalInput(path);
  }
}
