package io.btx.format.vector;

import java.util.Arrays;

/** The rows of a batch that are still wanted, in rising order. */
public final class Selection {
  private int[] rows = new int[0];
  private int[] identity = new int[0];
  private int[] narrowed = new int[0];
  private int count;
  private int total;

  public static Selection all(int total) {
    return new Selection().selectAll(total);
  }

  public Selection selectAll(int batchRows) {
    if (identity.length < batchRows) {
      identity = new int[batchRows];
      Arrays.setAll(identity, row -> row);
    }
    rows = identity;
    count = batchRows;
    total = batchRows;
    return this;
  }

  /** The first {@link #count} entries are the rows. Do not change them. */
  public int[] rows() {
    return rows;
  }

  public int count() {
    return count;
  }

  /** The rows of the batch, selected or not. */
  public int total() {
    return total;
  }

  public boolean isAll() {
    return count == total;
  }

  /** Where to put the rows that stay, before {@link #narrow}. It may be {@link #rows} itself. */
  public int[] narrowing() {
    if (narrowed.length < total) {
      narrowed = new int[total];
    }
    return narrowed;
  }

  /** Keeps the first {@code kept} rows that were put into {@link #narrowing}. */
  public void narrow(int kept) {
    rows = narrowing();
    count = kept;
  }

  /** Keeps the rows whose flag, 1 or 0, is as wanted. */
  public void keep(byte[] flags, boolean wanted) {
    int[] from = rows;
    int[] kept = narrowing();
    int flip = wanted ? 0 : 1;
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = from[i];
      kept[size] = row;
      size += flags[row] ^ flip;
    }
    narrow(size);
  }

  /** Keeps the rows whose dictionary entry's flag is as wanted. */
  public void keep(byte[] codes, byte[] entryFlags, boolean wanted) {
    int[] from = rows;
    int[] kept = narrowing();
    int flip = wanted ? 0 : 1;
    int size = 0;
    for (int i = 0; i < count; i++) {
      int row = from[i];
      kept[size] = row;
      size += entryFlags[codes[row] & 0xFF] ^ flip;
    }
    narrow(size);
  }

  public void truncate(int kept) {
    count = Math.min(count, kept);
  }

  public void copyFrom(Selection other) {
    total = other.total;
    System.arraycopy(other.rows, 0, narrowing(), 0, other.count);
    narrow(other.count);
  }
}
