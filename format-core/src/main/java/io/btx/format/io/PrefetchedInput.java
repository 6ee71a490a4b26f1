package io.btx.format.io;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves a file's first bytes from memory, so that parsing a header costs one request. */
public final class PrefetchedInput implements Input {
  private static final int PREFIX_BYTES = 16 << 10;

  /** Files up to this size are read whole, since a request costs more than their bytes. */
  private static final int SMALL_FILE_BYTES = 128 << 10;

  private final Input input;
  private final byte[] prefix;

  public PrefetchedInput(Input input) throws IOException {
    this.input = input;
    prefix = new byte[input.length() <= SMALL_FILE_BYTES ? (int) input.length() : PREFIX_BYTES];
    input.read(0, prefix, 0, prefix.length);
  }

  @Override
  public String name() {
    return input.name();
  }

  @Override
  public long length() {
    return input.length();
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) throws IOException {
    if (position + length <= prefix.length) {
      System.arraycopy(prefix, (int) position, into, offset, length);
    } else {
      input.read(position, into, offset, length);
    }
  }

  @Override
  public void read(List<Range> ranges) throws IOException {
    if (prefix.length == length()) {
      Input.super.read(ranges);
    } else {
      input.read(ranges);
    }
  }

  @Override
  public @Nullable Input sibling(String suffix) throws IOException {
    return input.sibling(suffix);
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
