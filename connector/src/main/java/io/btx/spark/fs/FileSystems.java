package io.btx.spark.fs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** How we reach data files. */
public final class FileSystems {
  private FileSystems() {}

  /**
   * The path's file system, without Hadoop's .crc side files. esProc changes files in place, after
   * which Hadoop would refuse them, and we have checksums of our own.
   */
  public static FileSystem of(Path path, Configuration conf) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    return fs instanceof ChecksumFileSystem checksummed ? checksummed.getRawFileSystem() : fs;
  }

  public static boolean isLocal(FileSystem fs) {
    return "file".equals(fs.getUri().getScheme());
  }

  /** The path for a message, without any password in its authority. */
  public static String display(Path path) {
    return path.toString().replaceFirst("//[^/@]*:[^/@]*@", "//");
  }
}
