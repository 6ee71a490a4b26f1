package io.btx.spark.convert.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.btx.format.io.Bytes;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some rows of a piece as cells: few enough that they stay in the processor's cache. */
final class Block {
  private static final int CELLS = 8192;

  final int width;
  final int capacity;
  final long[] cells;
  final long[] lines;
  final long[] records;
  byte[] text = new byte[0];
  int rows;

  Block(int width, long mostRows) {
    this.width = width;
    capacity = (int) Math.max(1, Math.min(mostRows, CELLS / width));
    cells = new long[capacity * width];
    lines = new long[capacity];
    records = new long[capacity];
  }

  /** A block of one column that has this value, or null, in every row. */
  static Block repeating(@Nullable String value, int rows) {
    Block block = new Block(1, rows);
    byte[] bytes = Objects.requireNonNullElse(value, "").getBytes(UTF_8);
    block.text = Arrays.copyOf(bytes, bytes.length + Bytes.PADDING);
    Arrays.fill(block.cells, Cell.of(0, bytes.length));
    Arrays.fill(block.lines, 1);
    return block;
  }

  long cell(int row, int field) {
    return cells[row * width + field];
  }

  void move(int from, int to) {
    System.arraycopy(cells, from * width, cells, to * width, width);
    lines[to] = lines[from];
    records[to] = records[from];
  }
}
