package io.btx.format.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file on a local disk. */
final class LocalInput implements Input {
  private final Path path;
  private final FileChannel channel;
  private final long length;

  LocalInput(Path path) throws IOException {
    this.path = path;
    this.length = Files.size(path);
    this.channel = FileChannel.open(path);
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void read(long position, byte[] into, int offset, int count) throws IOException {
    if (!Channels.readFully(channel, position, into, offset, count)) {
      throw CorruptFileException.shrank(this, position);
    }
  }

  @Override
  public @Nullable Input sibling(String suffix) throws IOException {
    Path other = path.resolveSibling(path.getFileName() + suffix);
    return Files.isRegularFile(other) ? new LocalInput(other) : null;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
