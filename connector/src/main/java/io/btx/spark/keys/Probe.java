package io.btx.spark.keys;

import io.btx.format.index.KeyIndex;
import io.btx.format.vector.Vector;
import io.btx.spark.types.SparkBatch;
import io.btx.spark.types.SparkTypes;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Joins one partition's batches to the build side. */
final class Probe implements Iterator<ColumnarBatch> {
  /** Duplicate keys multiply rows, so the output of one batch may come in several. */
  private static final int MIN_OUTPUT_ROWS = 4096;

  private final KeyJoin join;
  private final BuildTable table;
  private final Iterator<Vector[]> batches;
  private final SparkBatch output;
  private final Vector[] views;

  /** For each output column from the build side, its column of the table. */
  private final int[] tableColumns;

  private Vector[] batch = new Vector[0];
  private long[] highs = new long[0];
  private long[] lows = new long[0];

  /** For each row of the batch, its next partner. */
  private int[] partners = new int[0];

  private int[] probeRows = new int[0];
  private int[] buildRows = new int[0];
  private int position;
  private int size;
  private int ready;

  Probe(KeyJoin join, BuildTable table, Iterator<Vector[]> batches, StructType schema) {
    this.join = join;
    this.table = table;
    this.batches = batches;
    output = new SparkBatch(schema);
    views = Vector.of(SparkTypes.forReading(schema));
    List<Integer> buildColumns = Arrays.stream(join.buildColumns()).boxed().toList();
    tableColumns =
        join.sources().stream().mapToInt(source -> buildColumns.indexOf(~source)).toArray();
  }

  @Override
  public boolean hasNext() {
    while (ready == 0 && (position < size || batches.hasNext())) {
      if (position == size) {
        lookUp(batches.next());
      }
      ready =
          join.kind() == KeyJoin.Kind.INNER || join.kind() == KeyJoin.Kind.OUTER
              ? pair()
              : select();
    }
    return ready > 0;
  }

  private void lookUp(Vector[] next) {
    batch = next;
    position = 0;
    size = batch[join.probeKey()].size();
    if (probeRows.length < size) {
      int capacity = Math.max(size, MIN_OUTPUT_ROWS);
      highs = new long[capacity];
      lows = new long[capacity];
      partners = new int[capacity];
      probeRows = new int[capacity];
      buildRows = new int[capacity];
    }
    table.find(batch[join.probeKey()], highs, lows, partners);
  }

  private int select() {
    int keepsMisses = join.kind() == KeyJoin.Kind.ANTI ? 0 : 1;
    int count = 0;
    for (int row = 0; row < size; row++) {
      probeRows[count] = row;
      count += (partners[row] >>> 31) ^ keepsMisses;
    }
    position = size;
    return count;
  }

  private int pair() {
    KeyIndex index = table.index();
    boolean outer = join.kind() == KeyJoin.Kind.OUTER;
    int count = 0;
    int row = position;
    while (row < size && count < probeRows.length) {
      int partner = partners[row];
      probeRows[count] = row;
      buildRows[count] = partner == KeyIndex.NONE ? table.nullRow() : partner;
      count += outer || partner != KeyIndex.NONE ? 1 : 0;
      int following = partner == KeyIndex.NONE ? partner : index.next(partner);
      partners[row] = following;
      row += following == KeyIndex.NONE ? 1 : 0;
    }
    position = row;
    return count;
  }

  @Override
  public ColumnarBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    boolean everyRowOnce = ready == size && !table.index().hasDuplicates();
    for (int column = 0; column < views.length; column++) {
      int source = join.sources().get(column);
      if (source >= 0 && everyRowOnce) {
        output.bind(column, batch[source]);
      } else {
        views[column].view(
            source >= 0 ? batch[source] : table.column(tableColumns[column]),
            source >= 0 ? probeRows : buildRows,
            ready);
        output.bind(column, views[column]);
      }
    }
    int rows = ready;
    ready = 0;
    return output.withRows(rows);
  }
}
