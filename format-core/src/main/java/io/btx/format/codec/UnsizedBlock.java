package io.btx.format.codec;

import io.btx.format.io.MalformedException;
import java.io.IOException;
import java.util.function.Function;

/** Parses something whose length is known only once it has been parsed, such as a header. */
public final class UnsizedBlock {
  private static final int FIRST_TRY = 8 << 10;

  private UnsizedBlock() {}

  /** Gives the block's first bytes in a padded array. */
  public interface Source {
    byte[] prefix(int length) throws IOException;
  }

  /**
   * Reads more and more of the block until the parser has enough.
   *
   * @param available the most bytes that the source has
   * @throws MalformedException with a position in the block
   */
  public static <T> T parse(
      Source source, long available, int limit, Dialect dialect, Function<ValueInput, T> parser)
      throws IOException {
    for (long length = FIRST_TRY; ; length *= 16) {
      int tried = (int) Math.min(length, Math.min(available, limit));
      try {
        return parser.apply(new ValueInput(dialect).reset(source.prefix(tried)));
      } catch (MalformedException e) {
        if (!e.isIncomplete() || tried == available) {
          throw e;
        } else if (tried == limit) {
          throw MalformedException.tooLarge(0, "a header or list with a size in bytes", limit);
        }
      }
    }
  }
}
