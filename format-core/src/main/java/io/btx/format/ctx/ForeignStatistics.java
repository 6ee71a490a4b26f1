package io.btx.format.ctx;

import io.btx.format.codec.Dates;
import io.btx.format.codec.EsprocOrder;
import io.btx.format.io.MalformedException;
import io.btx.format.table.ColumnStatistics;
import io.btx.format.type.Kind;
import io.btx.format.type.Type;
import io.btx.format.vector.UnfitValueException;
import io.btx.format.vector.Values;
import io.btx.format.vector.Vector;
import java.io.IOException;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** esProc's own minimums and maximums, as far as they can be trusted as bounds in SQL's order. */
final class ForeignStatistics {
  /**
   * esProc rounds doubles up by less than this in statistics, and newer releases not in all frames.
   */
  private static final double ROUNDING = 2e-6;

  private ForeignStatistics() {}

  static @Nullable ColumnStatistics of(
      StoredTable table, CtxHeader.Column column, Type type, IntPredicate modified)
      throws IOException {
    // Where types clash within a group the maximum is wrong, and this summary is the only warning.
    boolean uniform =
        table.table().version() >= CtxHeader.LATEST_TABLE_VERSION
            ? column.summary() != FrameKind.ANY
            : column.dimension();
    Kind kind = type.kind();
    if (!column.bounded()
        || !uniform
        || kind.isNested()
        || kind == Kind.BINARY
        || kind == Kind.TIMESTAMP_NTZ) {
      return null;
    }
    SegmentChain chain = SegmentChain.read(table, column);
    Dates dates = Dates.in(table.options().esprocZone());
    ColumnStatistics statistics =
        ColumnStatistics.unknown(type, table.groups(), ColumnStatistics.Membership.UNKNOWN);
    try {
      for (int group = 0; group < table.groups(); group++) {
        boolean usable = !modified.test(group);
        setBound(statistics.min(), group, usable ? chain.min(group, dates) : null, -ROUNDING);
        setBound(statistics.max(), group, usable ? chain.max(group, dates) : null, ROUNDING);
      }
    } catch (MalformedException e) {
      throw e.in(table.input(), column.segments().first());
    }
    return statistics;
  }

  private static void setBound(Vector bounds, int group, @Nullable Object value, double slack) {
    boolean text = bounds.type().kind() == Kind.STRING;
    if (value == null
        || text != value instanceof String
        || (value instanceof Double && bounds.type().kind() != Kind.DOUBLE)) {
      bounds.setNull(group);
      return;
    }
    try {
      Values.set(bounds, group, value instanceof Double number ? (Object) (number + slack) : value);
      if (text && !EsprocOrder.ranksAlike(bounds, group)) {
        bounds.setNull(group);
      }
    } catch (UnfitValueException e) {
      bounds.setNull(group);
    }
  }
}
