package io.btx.format.ctx;

import io.btx.format.io.ByteSink;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** Bare LZ4 blocks. */
final class Lz4 {
  private static final LZ4Factory FACTORY = LZ4Factory.fastestInstance();

  /** The fast decompressor trusts its input, so a damaged file could crash the JVM. */
  private static final LZ4SafeDecompressor DECOMPRESSOR = FACTORY.safeDecompressor();

  private static final LZ4Compressor FAST = FACTORY.fastCompressor();
  private static final LZ4Compressor HIGH = FACTORY.highCompressor(9);

  private Lz4() {}

  /** Appends the packed bytes and returns their length. */
  static int pack(ByteSink raw, boolean high, ByteSink out) {
    LZ4Compressor compressor = high ? HIGH : FAST;
    int room = compressor.maxCompressedLength(raw.size());
    int length =
        compressor.compress(raw.array(), 0, raw.size(), out.reserve(room), out.size(), room);
    out.setSize(out.size() + length);
    return length;
  }

  /** Returns false unless the block unpacks to exactly this length. */
  static boolean unpack(byte[] packed, int start, int length, byte[] raw, int rawLength) {
    try {
      return DECOMPRESSOR.decompress(packed, start, length, raw, 0, rawLength) == rawLength;
    } catch (LZ4Exception e) {
      return false;
    }
  }
}
