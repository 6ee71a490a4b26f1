package io.btx.format.query;

import io.btx.format.table.Segment;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.Type;
import io.btx.format.vector.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The parts of a filter, run cheapest and most selective first as far as earlier batches tell. */
final class FilterOrder {
  private final List<Part> parts = new ArrayList<>();

  private static final class Part {
    final Predicate predicate;
    final int[] columns;
    final int cost;
    long tested = 2;
    long dropped = 1;
    boolean settled;

    Part(Predicate predicate, Schema schema) {
      this.predicate = predicate;
      columns = predicate.columns().distinct().toArray();
      cost =
          predicate.cost()
              + Arrays.stream(columns)
                  .map(column -> decodingCost(schema.field(column).type()))
                  .sum();
    }

    double costPerDroppedRow() {
      return (double) cost * tested / dropped;
    }
  }

  FilterOrder(Query query) {
    Conjunction.partsOf(query.filter()).forEach(part -> parts.add(new Part(part, query.columns())));
  }

  private static int decodingCost(Type type) {
    return type.kind().isNested()
        ? 20
        : type.isBytes() || type.kind().hasSubMillis() || type.kind() == Kind.DATE ? 4 : 1;
  }

  /** Leaves out the parts that the segment's statistics prove true. */
  void startSegment(Bounds bounds, Segment segment) throws IOException {
    for (Part part : parts) {
      part.settled = part.predicate.judge(bounds, segment) == Verdict.ALL;
    }
  }

  /** Announces what a part needs. */
  interface Loader {
    void load(int[] columns) throws IOException;
  }

  void apply(Batch batch, Loader loader) throws IOException {
    parts.sort(Comparator.comparingDouble(Part::costPerDroppedRow));
    Selection selection = batch.selection();
    for (Part part : parts) {
      int before = selection.count();
      if (!part.settled && before > 0) {
        loader.load(part.columns);
        part.predicate.filter(batch, selection);
        part.tested += before;
        part.dropped += before - selection.count();
      }
    }
  }
}
