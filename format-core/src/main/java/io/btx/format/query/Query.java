package io.btx.format.query;

import io.btx.format.type.Schema;
import java.io.Serializable;
import java.util.List;

/**
 * What to read from a file.
 *
 * @param columns every column involved, by name; one that the file lacks is null
 * @param outputs how many of the first columns are wanted for the rows that pass
 * @param order with a limit: only the first rows in this order are wanted, in any order
 * @param limit how many rows are enough, or -1. More may be returned if there is an order
 */
public record Query(Schema columns, int outputs, Predicate filter, List<SortKey> order, int limit)
    implements Serializable {
  /** A scalar column to order by. */
  public record SortKey(int column, boolean descending, boolean nullsFirst)
      implements Serializable {}

  /** All rows of these columns. */
  public static Query of(Schema columns) {
    return new Query(columns, columns.size(), Predicate.constant(true), List.of(), -1);
  }

  /** Only the rows that also satisfy this. */
  public Query where(Predicate more) {
    return new Query(columns, outputs, Predicate.and(List.of(filter, more)), order, limit);
  }
}
