package io.btx.spark.convert.csv;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What reading a part showed.
 *
 * @param complete whether the sink got every row; if not, what it got is worthless
 * @param output the caller's name for what it made of the rows
 */
public record PartResult(List<PieceResult> pieces, boolean complete, String output)
    implements Serializable {

  /**
   * What reading a piece showed.
   *
   * @param endsInQuotes whether the piece's end proved not to be the start of a record
   * @param totalsLine the line of a last row that looks like a sum of the others, or 0
   */
  record PieceResult(
      List<Evidence> evidence,
      long rows,
      long rejects,
      long lines,
      boolean endsInQuotes,
      long totalsLine,
      @Nullable Fault fault)
      implements Serializable {}

  public PartResult withOutput(String name) {
    return new PartResult(pieces, complete, name);
  }

  public long rows() {
    return pieces.stream().mapToLong(PieceResult::rows).sum();
  }

  public long rejects() {
    return pieces.stream().mapToLong(PieceResult::rejects).sum();
  }
}
