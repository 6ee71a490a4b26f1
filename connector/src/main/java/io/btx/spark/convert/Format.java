package io.btx.spark.convert;

import static java.util.Objects.requireNonNull;

import io.btx.format.Tables;
import io.btx.format.table.TableFormat;
import java.util.Arrays;
import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A format that can be both input and output. */
enum Format {
  BTX,
  CTX,
  PARQUET;

  static @Nullable Format named(@Nullable String name) {
    return Arrays.stream(values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findAny()
        .orElse(null);
  }

  static @Nullable Format ofExtension(Path file) {
    String name = file.getName();
    return name.contains(".") ? named(name.substring(name.lastIndexOf('.') + 1)) : null;
  }

  /** Whether this is one of esProc's indexes, supplements or logs. */
  static boolean isSideFile(Path file) {
    return Tables.CTX.ownerOf(file.getName()) != null || Tables.BTX.ownerOf(file.getName()) != null;
  }

  /** The name of its Spark source, and its extension. */
  String shortName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Not for Parquet. */
  TableFormat core() {
    return requireNonNull(Tables.named(name()));
  }
}
