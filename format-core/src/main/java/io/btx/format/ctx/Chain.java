package io.btx.format.ctx;

import io.btx.format.codec.Dialect;
import io.btx.format.codec.ValueInput;
import io.btx.format.io.ByteSink;
import io.btx.format.io.Bytes;
import io.btx.format.io.CorruptFileException;
import io.btx.format.io.FormatException;
import io.btx.format.io.Input;
import io.btx.format.io.MalformedException;
import io.btx.format.type.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Reads the payload of a chain of blocks, and never more of a block than is asked for. */
final class Chain {
  private final Input input;
  private final int blockSize;
  private final int payload;
  private final Link link;

  Chain(Input input, int blockSize, Link link) throws CorruptFileException {
    this.input = input;
    this.blockSize = blockSize;
    this.payload = blockSize - Link.POINTER;
    this.link = link;
    if (link.isAbsent()) {
      return;
    }
    if (link.first() % blockSize != 0
        || link.last() % blockSize != 0
        || link.used() < 0
        || link.used() > payload
        || link.count() < 1
        || link.count() - 1 > input.length() / blockSize) {
      throw new CorruptFileException(
          input, link.first(), "the header describes a chain of blocks that cannot exist: " + link);
    } else if (Math.max(link.first(), end()) > input.length()) {
      throw CorruptFileException.cutShort(input, Math.max(link.first(), end()));
    }
  }

  /** The position after the last byte of a chain that grows at its end. */
  long end() {
    return link.last() + link.used();
  }

  /** The payload of a chain that grows at its end. */
  long size() {
    return link.isAbsent() ? 0 : (link.count() - 1L) * payload + link.used();
  }

  /** The most payload that a chain which is rewritten in place can hold. */
  long capacity() {
    return link.isAbsent() ? 0 : (long) link.count() * payload;
  }

  boolean isContiguous() {
    return link.last() - link.first() == (link.count() - 1L) * blockSize;
  }

  /** The whole payload of a chain that grows at its end. */
  ValueInput readAll() throws IOException {
    if (size() > Limits.BLOCK_BYTES) {
      throw MalformedException.tooLarge(
              0, "a chain of statistics with a size in bytes", Limits.BLOCK_BYTES)
          .at(input, link.first());
    }
    return new ValueInput(Dialect.PLAIN).reset(prefix((int) size()));
  }

  /** The first bytes of the payload, in a padded array. */
  byte[] prefix(int length) throws IOException {
    ByteSink out = new ByteSink();
    if (length > 0 && isContiguous()) {
      read(link.first(), link.position(length - 1, blockSize) + 1, out);
    } else {
      for (long block = link.first(); out.size() < length; ) {
        if (length - out.size() <= payload) {
          append(block, length - out.size(), out);
        } else {
          block = appendToBlockEnd(block, out);
        }
      }
    }
    return Arrays.copyOf(out.array(), length + Bytes.PADDING);
  }

  /** Replaces the sink's contents with the payload between two positions. */
  void read(long from, long to, ByteSink out) throws IOException {
    if (isContiguous()) {
      input.read(List.of(range(from, to, out)));
      dropPointers(from, to, out);
      return;
    }
    requireInside(from, to);
    out.setSize(0);
    long at = from;
    while (at / blockSize < to / blockSize) {
      at = appendToBlockEnd(at, out);
    }
    if (at > to) {
      throw new CorruptFileException(
          input, from, "the chain of blocks does not lead from here to offset " + to);
    }
    append(at, (int) (to - at), out);
  }

  /** What to fetch from a contiguous chain, before {@link #dropPointers}. */
  Input.Range range(long from, long to, ByteSink out) throws IOException {
    requireInside(from, to);
    out.setSize(0);
    return new Input.Range(from, reserve(to - from, from, out), 0, (int) (to - from));
  }

  void dropPointers(long from, long to, ByteSink out) throws CorruptFileException {
    byte[] bytes = out.array();
    int size = (int) Math.min(to - from, payload - from % blockSize);
    for (long block = from - from % blockSize + blockSize; block <= to; block += blockSize) {
      int source = (int) (block - from);
      if (Bytes.getLong(bytes, source - Link.POINTER) >>> 24 != block) {
        throw new CorruptFileException(
            input, block - Link.POINTER, "a block does not point to the next of its chain");
      }
      int length = (int) Math.min(payload, to - block);
      System.arraycopy(bytes, source, bytes, size, length);
      size += length;
    }
    out.setSize(size);
  }

  private void requireInside(long from, long to) throws CorruptFileException {
    if (to > input.length()) {
      throw CorruptFileException.cutShort(input, to);
    } else if (link.isAbsent()
        || from < link.first()
        || from > to
        || from % blockSize > payload
        || to % blockSize > payload) {
      throw new CorruptFileException(input, from, "a frame's position lies outside its chain");
    }
  }

  /** Appends the rest of a block's payload, and returns where the next block is. */
  private long appendToBlockEnd(long from, ByteSink out) throws IOException {
    long blockEnd = from - from % blockSize + blockSize;
    append(from, (int) (blockEnd - from), out);
    out.setSize(out.size() - Link.POINTER);
    long next = Bytes.getLong(out.array(), out.size()) >>> 24;
    // Positions rise along a chain, which also rules out a loop.
    if (next < blockEnd || next % blockSize != 0) {
      throw new CorruptFileException(
          input, blockEnd - Link.POINTER, "a block does not point to a later one");
    }
    return next;
  }

  private void append(long from, int length, ByteSink out) throws IOException {
    if (from + length > input.length()) {
      throw CorruptFileException.cutShort(input, from + length);
    }
    input.read(from, reserve(length, from, out), out.size(), length);
    out.setSize(out.size() + length);
  }

  private byte[] reserve(long length, long position, ByteSink out) throws FormatException {
    if (out.size() + length > Limits.BLOCK_BYTES) {
      throw MalformedException.tooLarge(0, "a frame with a size in bytes", Limits.BLOCK_BYTES)
          .at(input, position);
    }
    return out.reserve(length);
  }
}
