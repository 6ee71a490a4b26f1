package io.btx.format.testing;

import io.btx.format.io.Input;

/** A file in memory, which counts what is read from it. */
public final class MemoryInput implements Input {
  private final byte[] bytes;
  private long bytesRead;

  public MemoryInput(byte[] bytes) {
    this.bytes = bytes;
  }

  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public String name() {
    return "memory-file";
  }

  @Override
  public long length() {
    return bytes.length;
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) {
    System.arraycopy(bytes, Math.toIntExact(position), into, offset, length);
    bytesRead += length;
  }

  @Override
  public Input sibling(String suffix) {
    return null;
  }

  @Override
  public void close() {}
}
