package io.btx.format.meta;

import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;

/**
 * A Bloom filter whose every value sets five bits of one 64-bit word. With 16 bits a row, about one
 * absent value in 200 passes.
 */
final class BloomFilter {
  private static final int ROWS_PER_WORD = 4;

  private BloomFilter() {}

  static void write(Vector vector, ByteSink out) {
    int words = (vector.size() + ROWS_PER_WORD - 1) / ROWS_PER_WORD;
    int start = out.size();
    out.fill(0, words * Long.BYTES);
    byte[] bits = out.array();
    for (int row = 0; row < vector.size(); row++) {
      if (!vector.isNull(row)) {
        long hash = Order.hash(vector, row);
        int at = start + word(hash, words) * Long.BYTES;
        Bytes.setLongLe(bits, at, Bytes.getLongLe(bits, at) | mask(hash));
      }
    }
  }

  static boolean mayHold(ValueInput filter, long hash) {
    int at = filter.position() + word(hash, filter.remaining() / Long.BYTES) * Long.BYTES;
    return (~Bytes.getLongLe(filter.bytes(), at) & mask(hash)) == 0;
  }

  private static int word(long hash, int words) {
    return (int) (((hash >>> 32) * words) >>> 32);
  }

  private static long mask(long hash) {
    int low = (int) hash;
    return 1L << low | 1L << (low >> 6) | 1L << (low >> 12) | 1L << (low >> 18) | 1L << (low >> 24);
  }
}
