package io.btx.format.query;

import static java.util.Objects.requireNonNull;

import io.btx.format.io.Bytes;
import io.btx.format.type.Schema;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.Arrays;

/** Numbers the distinct keys that it is shown, from 0. */
final class GroupTable {
  /** Dictionary keys index an array while their codes have at most this many combinations. */
  private static final int MAX_COMBINATIONS = 1 << 14;

  private static final long MIXER = 0x9E3779B97F4A7C15L;
  private static final long NULL_HASH = 0x5851F42D4C957F2DL;

  private static final int SMALL_TABLE = 1 << 12;

  private final int[] columns;
  private final Vector[] keys;
  private final Vector[] offered;

  /** The upper half of each slot is part of the hash, and the lower half the group plus one. */
  private long[] slots = new long[1024];

  private long[] hashes = new long[0];
  private int[] byCombination = new int[0];
  private int size;

  GroupTable(int[] columns, Schema schema) {
    this.columns = columns;
    keys =
        Arrays.stream(columns)
            .mapToObj(column -> new Vector(schema.field(column).type()))
            .toArray(Vector[]::new);
    offered = keys.clone();
    clear();
  }

  /** Without keys there is always the one group. */
  void clear() {
    Arrays.fill(slots, 0);
    for (Vector key : keys) {
      key.reset(0);
    }
    size = keys.length == 0 ? 1 : 0;
  }

  int size() {
    return size;
  }

  Vector[] keys() {
    return keys;
  }

  /** Adds another row with a group's key. No later row is assigned to it. */
  int duplicate(int group) {
    for (Vector key : keys) {
      key.copy(key.grow(1), key, group);
    }
    return size++;
  }

  /** Gives each selected row its group. Without keys, {@code groups} stays all zeros. */
  void assign(Batch batch, int[] groups) throws IOException {
    if (keys.length == 0) {
      return;
    }
    long combinations = 1;
    for (int column : columns) {
      Vector entries = batch.column(column).dictionary();
      combinations =
          entries == null
              ? MAX_COMBINATIONS + 1
              : Math.min(MAX_COMBINATIONS + 1, combinations * entries.size());
      if (combinations > MAX_COMBINATIONS) {
        assignByHash(batch, groups);
        return;
      }
    }
    assignByCodes(batch, (int) combinations, groups);
  }

  private void assignByCodes(Batch batch, int combinations, int[] groups) throws IOException {
    int[] rows = batch.selection().rows();
    int count = batch.selection().count();
    for (int k = 0; k < columns.length; k++) {
      Vector column = batch.column(columns[k]);
      offered[k] = requireNonNull(column.dictionary());
      byte[] codes = column.codes();
      int radix = k == 0 ? 0 : offered[k].size();
      for (int i = 0; i < count; i++) {
        groups[i] = groups[i] * radix + (codes[rows[i]] & 0xFF);
      }
    }
    byCombination = byCombination.length < combinations ? new int[combinations] : byCombination;
    int[] known = byCombination;
    Arrays.fill(known, 0, combinations, -1);
    for (int i = 0; i < count; i++) {
      int group = known[groups[i]];
      groups[i] = group >= 0 ? group : resolveCombination(groups[i]);
    }
  }

  private int resolveCombination(int combination) {
    int[] entries = new int[columns.length];
    for (int k = columns.length - 1, rest = combination; k >= 0; rest /= offered[k--].size()) {
      entries[k] = rest % offered[k].size();
    }
    byCombination[combination] = find(offered, entries);
    return byCombination[combination];
  }

  /** The group of the key that has one row of each vector. */
  int find(Vector[] values, int[] rows) {
    long hash = 0;
    for (int k = 0; k < keys.length; k++) {
      hash = combine(hash, values[k], rows[k]);
    }
    return keys.length == 0 ? 0 : find(values, rows, 0, hash);
  }

  private static long combine(long hash, Vector values, int row) {
    return hash * MIXER + (values.isNull(row) ? NULL_HASH : Order.hash(values, row));
  }

  private void assignByHash(Batch batch, int[] groups) throws IOException {
    int count = batch.selection().count();
    hashes = hashes.length < count ? new long[count] : hashes;
    for (int k = 0; k < columns.length; k++) {
      Vector values = batch.compact(columns[k]);
      offered[k] = values;
      hash(values, k == 0 ? 0 : MIXER, count);
    }
    if (keys.length == 1 && !offered[0].type().kind().isFloating()) {
      assignOneKey(offered[0], count, groups);
      return;
    }
    int[] origin = new int[columns.length];
    for (int i = 0; i < count; i++) {
      groups[i] = find(offered, origin, i, hashes[i]);
    }
  }

  /** As {@link #combine}, with the choice of type made once. */
  private void hash(Vector values, long carried, int count) {
    long[] words = values.values();
    byte[] bytes = values.bytes();
    boolean spans = values.type().isBytes();
    boolean floating = values.type().kind().isFloating();
    for (int i = 0; i < count; i++) {
      long own =
          spans
              ? Bytes.hash(bytes, Vector.start(words[i]), Vector.length(words[i]))
              : Bytes.hash(floating ? Order.doubleKey(words[i]) : words[i]);
      hashes[i] = hashes[i] * carried + (values.isNull(i) ? NULL_HASH : own);
    }
  }

  /** Settles the usual case, a known key in its first slot, in a loop that knows its type. */
  private void assignOneKey(Vector values, int count, int[] groups) {
    long[] words = values.values();
    boolean spans = values.type().isBytes();
    int[] origin = new int[1];
    Vector key = keys[0];
    for (int i = 0; i < count; i++) {
      long entry = slots[(int) (hashes[i] >>> 32) & (slots.length - 1)];
      int group = (int) entry - 1;
      boolean known =
          group >= 0 && (entry ^ hashes[i]) >>> 32 == 0 && !values.isNull(i) && !key.isNull(group);
      if (known) {
        long held = key.values()[group];
        known =
            spans
                ? Vector.length(held) == Vector.length(words[i])
                    && Bytes.equal(
                        key.bytes(),
                        Vector.start(held),
                        values.bytes(),
                        Vector.start(words[i]),
                        Vector.length(held))
                : held == words[i];
      }
      groups[i] = known ? group : find(offered, origin, i, hashes[i]);
    }
  }

  private int find(Vector[] values, int[] rows, int offset, long hash) {
    int mask = slots.length - 1;
    int slot = (int) (hash >>> 32) & mask;
    for (long entry = slots[slot]; entry != 0; slot = (slot + 1) & mask, entry = slots[slot]) {
      if ((entry ^ hash) >>> 32 == 0 && isKeyOf((int) entry - 1, values, rows, offset)) {
        return (int) entry - 1;
      }
    }
    for (int k = 0; k < keys.length; k++) {
      keys[k].copy(keys[k].grow(1), values[k], rows[k] + offset);
    }
    slots[slot] = (hash & -1L << 32) | ++size;
    // Small tables stay sparse, since a key that misses its first slot costs a mispredicted branch.
    if ((size < SMALL_TABLE ? 8 : 2) * size > slots.length) {
      rehash();
    }
    return size - 1;
  }

  private boolean isKeyOf(int group, Vector[] values, int[] rows, int offset) {
    for (int k = 0; k < keys.length; k++) {
      int row = rows[k] + offset;
      boolean isNull = values[k].isNull(row);
      if (isNull != keys[k].isNull(group)
          || (!isNull && Order.compare(values[k], row, keys[k], group) != 0)) {
        return false;
      }
    }
    return true;
  }

  private void rehash() {
    long[] old = slots;
    slots = new long[Integer.highestOneBit(size) * (size < SMALL_TABLE ? 32 : 8)];
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
