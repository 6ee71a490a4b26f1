package io.btx.spark.convert;

import io.btx.spark.convert.Conversion.Mode;
import io.btx.spark.fs.FileSystems;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the output goes, checked against the input and the mode.
 *
 * @param single whether it is one file
 * @param old what is there now
 */
record Target(Path path, Format format, boolean single, Listing old) {

  static Target of(Conversion settings, Source source, Configuration conf) throws IOException {
    Path given = new Path(settings.out);
    FileSystem fs = FileSystems.of(given, conf);
    Path path = fs.makeQualified(given);
    Format byName = Format.ofExtension(path);
    boolean single = byName != null && byName != Format.PARQUET;
    requireApart("OUT", path, source.listing(), conf);
    if (settings.rejects != null) {
      Path rejects = new Path(settings.rejects);
      requireApart("--rejects", rejects, source.listing(), conf);
      if (contains(path, rejects, conf)) {
        throw new IllegalArgumentException(
            "--rejects must lie outside OUT, where only the table belongs");
      }
    }
    boolean exists = fs.exists(path);
    if (exists && fs.getFileStatus(path).isDirectory() == single) {
      throw refusal(
          path,
          single
              ? "is a folder, but its name asks for one file. Choose another path"
              : "is a file, but only a name that ends in .btx or .ctx makes one. Choose another"
                  + " path");
    }
    Listing old = exists ? Listing.of(path, conf) : new Listing(List.of(), path, List.of());
    old =
        old.with(old.files().stream().filter(file -> !Format.isSideFile(file.getPath())).toList());
    if (exists && !single && settings.mode != Mode.CREATE) {
      requireNoOtherOwner(fs, path);
    }
    Format present = checkOld(settings, path, old, single);
    Format format =
        Stream.of(settings.format, byName, present)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(Format.BTX);
    if ((byName != null && byName != format) || (present != null && present != format)) {
      throw refusal(
          path,
          "is "
              + Objects.requireNonNullElse(byName, present).shortName()
              + ", but --format is "
              + format.shortName());
    } else if (single && !settings.partitionBy.isEmpty()) {
      throw refusal(path, "is one file, but --partition-by makes folders");
    }
    return new Target(path, format, single, old);
  }

  /** Returns the format of the table that is appended to, if any. */
  private static @Nullable Format checkOld(
      Conversion settings, Path path, Listing old, boolean single) {
    if (old.files().isEmpty() || (settings.dryRun && settings.mode == Mode.CREATE)) {
      return null;
    } else if (settings.mode == Mode.CREATE) {
      throw refusal(
          path, "exists. Give --overwrite" + (single ? "" : " or --append") + ", or another path");
    } else if (single && settings.mode == Mode.APPEND) {
      throw refusal(
          path,
          "is one file, and only a folder can be appended to. Convert all the input with"
              + " --overwrite");
    }
    for (FileStatus file : old.files()) {
      if (Format.ofExtension(file.getPath()) == null) {
        throw refusal(
            path,
            "holds "
                + Listing.display(file.getPath())
                + ", which is no part of a table. Move it, or choose another path");
      }
    }
    return settings.mode == Mode.APPEND ? Format.ofExtension(old.files().get(0).getPath()) : null;
  }

  /** A hidden folder such as .git or _delta_log shows that the place belongs to something else. */
  private static void requireNoOtherOwner(FileSystem fs, Path path) throws IOException {
    for (FileStatus entry : fs.listStatus(path, Listing::isHidden)) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && !name.matches("_temporary|__magic.*|\\.spark-staging.*")) {
        throw refusal(
            path,
            "holds "
                + name
                + ", which is no part of a plain table. Move it, or choose another path");
      }
    }
  }

  private static IllegalArgumentException refusal(Path path, String problem) {
    return new IllegalArgumentException(Listing.display(path) + " " + problem);
  }

  private static void requireApart(String role, Path path, Listing input, Configuration conf)
      throws IOException {
    Path real = real(path, conf);
    for (Path root : input.roots()) {
      Path realRoot = real(root, conf);
      if (isWithin(real, realRoot)) {
        throw refusal(
            path, "lies inside IN, where a later run would read it. Choose another " + role);
      } else if (role.equals("OUT") && isWithin(realRoot, real)) {
        throw refusal(path, "holds IN, which writing there could destroy. Choose another OUT");
      }
    }
  }

  private static boolean contains(Path outer, Path inner, Configuration conf) throws IOException {
    return isWithin(real(inner, conf), real(outer, conf));
  }

  private static boolean isWithin(Path inner, Path outer) {
    return Stream.iterate(inner, Objects::nonNull, Path::getParent).anyMatch(outer::equals);
  }

  /** The full path, with local symbolic links followed. */
  private static Path real(Path path, Configuration conf) throws IOException {
    Path full = path.getFileSystem(conf).makeQualified(path);
    return "file".equals(full.toUri().getScheme())
        ? new Path("file", null, new java.io.File(full.toUri().getPath()).getCanonicalPath())
        : full;
  }
}
