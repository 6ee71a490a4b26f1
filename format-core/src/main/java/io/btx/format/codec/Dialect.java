package io.btx.format.codec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which the formats' tag tables differ.
 *
 * @param structs the field names that records and tables refer to by number, or null where each
 *     value spells out its own
 */
public record Dialect(@Nullable List<List<String>> structs, boolean repeats) {
  /** btx rows and ctx statistics. */
  public static final Dialect PLAIN = new Dialect(null, false);

  /** ctx headers, column frames and modify areas. */
  public static Dialect buffer(List<List<String>> structs) {
    return new Dialect(structs, true);
  }

  /** Frames of row-stored ctx files. */
  public static Dialect row(List<List<String>> structs) {
    return new Dialect(structs, false);
  }

  boolean isRecord(int tag) {
    return tag == (structs == null ? Tag.NAMED_RECORD : Tag.AVERAGE_OR_RECORD);
  }

  boolean isAverage(int tag) {
    return structs == null && tag == Tag.AVERAGE_OR_RECORD;
  }

  /** The bytes per member if the tag is of a sequence of untagged numbers, or else 0. */
  int packedWidth(int tag) {
    if (structs == null || tag < Tag.SHORTS || tag > Tag.DOUBLES) {
      return 0;
    }
    return Math.min(Long.BYTES, 2 << (tag - Tag.SHORTS));
  }
}
