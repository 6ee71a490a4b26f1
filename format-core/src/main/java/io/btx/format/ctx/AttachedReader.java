package io.btx.format.ctx;

import io.btx.format.io.CorruptFileException;
import io.btx.format.table.ColumnRequest;
import io.btx.format.table.SegmentReader;
import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads an attached table, whose rows start with the dimensions of their parent in the base table.
 */
final class AttachedReader implements SegmentReader {
  private final StoredTable base;
  private final int[] plan;
  private final SegmentReader parents;
  private final SegmentReader children;

  /** For each column, its place among the children's, or its complement among the parents'. */
  private final int[] sources;

  private final int guide;
  private final Vector[] views;
  private final Vector flatGuide = new Vector(Type.of(Kind.LONG));
  private final Selection all = new Selection();
  private int[] parentRows = new int[0];
  private int step;
  private int rows;
  private boolean linked;

  AttachedReader(StoredTable base, StoredTable attached, List<ColumnRequest> requests, int[] plan)
      throws IOException {
    this.base = base;
    this.plan = plan;
    List<CtxHeader.Column> dimensions = base.table().dimensions();
    List<ColumnRequest> fromParents = new ArrayList<>();
    List<ColumnRequest> fromChildren = new ArrayList<>();
    sources = new int[requests.size()];
    views = new Vector[requests.size()];
    for (int i = 0; i < sources.length; i++) {
      ColumnRequest request = requests.get(i);
      views[i] = new Vector(request.type());
      if (request.column() < dimensions.size()) {
        sources[i] = ~fromParents.size();
        fromParents.add(
            new ColumnRequest(
                base.table().columns().indexOf(dimensions.get(request.column())), request.type()));
      } else {
        sources[i] = fromChildren.size();
        fromChildren.add(new ColumnRequest(request.column() - dimensions.size(), request.type()));
      }
    }
    guide = fromChildren.size();
    fromChildren.add(new ColumnRequest(-1, flatGuide.type()));
    parents = base.reader(fromParents, plan);
    children = attached.reader(fromChildren, plan);
  }

  @Override
  public int first(int nextStep) throws IOException {
    step = nextStep;
    linked = false;
    rows = children.first(step);
    return rows;
  }

  /** Finds each child's parent in the base table's group of the same number. */
  private void link() throws IOException {
    if (linked) {
      return;
    }
    int group = plan[step];
    int parentCount = parents.first(step);
    long[] numbers = children.column(guide, all.selectAll(rows)).compact(all, flatGuide).values();
    parentRows = parentRows.length < rows ? new int[rows] : parentRows;
    for (int row = 0; row < rows; row++) {
      long parent = numbers[row] - 1 - base.firstRow(group);
      if (parent < 0 || parent >= parentCount) {
        throw new CorruptFileException(
            base.input(),
            base.table().groupChain().first(),
            "a row of the attached table names the parent "
                + numbers[row]
                + ", which is not in row group "
                + (group + 1));
      }
      parentRows[row] = (int) parent;
    }
    linked = true;
  }

  @Override
  public Vector column(int column, Selection selection) throws IOException {
    if (sources[column] >= 0) {
      return children.column(sources[column], selection);
    }
    link();
    views[column].view(
        parents.column(~sources[column], all.selectAll(base.rows(plan[step]))), parentRows, rows);
    return views[column];
  }

  @Override
  public void observe(int column, TypeProfile profile) throws IOException {
    if (sources[column] >= 0) {
      children.observe(sources[column], profile);
    } else {
      link();
      parents.observe(~sources[column], profile);
    }
  }

  @Override
  public void measure(int column, Map<String, Long> bytesByEncoding) throws IOException {
    if (sources[column] >= 0) {
      children.measure(sources[column], bytesByEncoding);
    }
  }
}
