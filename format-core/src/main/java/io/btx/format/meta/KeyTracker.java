package io.btx.format.meta;

import io.btx.format.codec.EsprocOrder;
import io.btx.format.table.TableWriter;
import io.btx.format.type.Schema;
import io.btx.format.vector.Order;
import io.btx.format.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Follows whether rows arrive in key order, in esProc's terms and in SQL's. */
public final class KeyTracker {
  private final int[] columns;
  private final Vector[] lastKey;
  private boolean sorted = true;
  private boolean unique = true;
  private boolean sqlSorted = true;

  KeyTracker(Schema schema, List<String> key) {
    if (Set.copyOf(key).size() != key.size()) {
      throw new IllegalArgumentException("The key " + key + " names a column twice");
    }
    columns = key.stream().mapToInt(name -> TableWriter.scalarColumn(schema, name)).toArray();
    lastKey =
        Arrays.stream(columns)
            .mapToObj(column -> new Vector(schema.field(column).type()))
            .toArray(Vector[]::new);
  }

  /** The positions of the key's columns. */
  public int[] columns() {
    return columns;
  }

  /** Whether there is a key and, for esProc, it never falls. */
  public boolean isSorted() {
    return columns.length > 0 && sorted;
  }

  public boolean isUnique() {
    return isSorted() && unique;
  }

  boolean isSqlSorted() {
    return columns.length > 0 && sqlSorted;
  }

  /** The key of the last row so far, one row per vector. */
  public Vector[] lastKey() {
    return lastKey;
  }

  void add(Vector[] batch, int rows) {
    if (columns.length == 0) {
      return;
    }
    Vector[] key = Arrays.stream(columns).mapToObj(column -> batch[column]).toArray(Vector[]::new);
    if (lastKey[0].size() > 0) {
      check(lastKey, 0, key, 0);
    }
    for (int row = 1; row < rows && (sorted || sqlSorted); row++) {
      check(key, row - 1, key, row);
    }
    for (int i = 0; i < key.length; i++) {
      lastKey[i].reset(1);
      lastKey[i].copy(0, key[i], rows - 1);
    }
  }

  private void check(Vector[] before, int beforeRow, Vector[] after, int afterRow) {
    int esproc = 0;
    int sql = 0;
    for (int i = 0; i < before.length && (esproc == 0 || sql == 0); i++) {
      int order = EsprocOrder.compare(before[i], beforeRow, after[i], afterRow);
      esproc = esproc == 0 ? order : esproc;
      if (sql == 0) {
        sql =
            before[i].isNull(beforeRow) || after[i].isNull(afterRow)
                ? order
                : Order.compare(before[i], beforeRow, after[i], afterRow);
      }
    }
    sorted &= esproc <= 0;
    unique &= esproc < 0;
    sqlSorted &= sql <= 0;
  }
}
