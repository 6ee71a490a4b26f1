package io.btx.spark.convert.csv;

import java.util.ArrayList;
import java.util.List;

/** Deals the files out to parts of about equal size, in order, cutting large ones. */
final class Packing {
  /** About how much text a compressed byte stands for. */
  private static final int COMPRESSION_RATIO = 4;

  /** A range of a file. Its end moves if it proves to lie inside a record. */
  static final class Cut {
    final int file;
    final long start;
    long end;
    boolean moved;

    Cut(int file, long start, long end) {
      this.file = file;
      this.start = start;
      this.end = end;
    }
  }

  private Packing() {}

  /** Parts fill whole rounds of the slots, and are at most about {@code mostBytes} each. */
  static List<List<Cut>> of(
      List<CsvFile> files, List<Layout> layouts, int slots, long leastBytes, long mostBytes) {
    long total = files.stream().mapToLong(Packing::weight).sum();
    long rounds = 1 + total / slots / mostBytes;
    long target = Math.max(leastBytes, 1 + total / (rounds * slots));
    long sliver = target / 16;
    List<List<Cut>> parts = new ArrayList<>();
    long room = 0;
    for (int i = 0; i < files.size(); i++) {
      CsvFile file = files.get(i);
      boolean splittable = !file.compressed() && Encodings.isSplittable(layouts.get(i).encoding());
      if (i == 0
          || !file.folder().equals(files.get(i - 1).folder())
          || (!splittable && room < weight(file) / 2)) {
        parts.add(new ArrayList<>());
        room = target;
      }
      for (long start = 0; start < file.length(); ) {
        if (room <= 0 || (room <= sliver && file.length() - start > room + sliver)) {
          parts.add(new ArrayList<>());
          room += target + Math.max(0, -room - sliver);
        }
        long end =
            splittable && file.length() - start > room + sliver ? start + room : file.length();
        parts.get(parts.size() - 1).add(new Cut(i, start, end));
        room -= file.compressed() ? weight(file) : end - start;
        start = end;
      }
    }
    return parts;
  }

  private static long weight(CsvFile file) {
    return file.length() * (file.compressed() ? COMPRESSION_RATIO : 1);
  }
}
