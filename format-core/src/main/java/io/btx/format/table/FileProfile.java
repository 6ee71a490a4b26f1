package io.btx.format.table;

import static java.util.Objects.requireNonNull;

import io.btx.format.io.ValueMismatchException;
import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Schema;
import io.btx.format.type.Type;
import io.btx.format.type.TypeProfile;
import io.btx.format.vector.Selection;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types of one file's columns. Where the header does not settle them, parts of the file are
 * scanned, perhaps on many machines, and their profiles merged.
 */
public final class FileProfile implements Serializable {
  private final List<StoredColumn> columns;
  private final boolean caseSensitive;
  private final Map<Integer, TypeProfile> observed = new HashMap<>();
  private final BitSet contradicted = new BitSet();

  private FileProfile(TableFile file) {
    columns = file.columns();
    caseSensitive = file.options().caseSensitive();
  }

  /** Whether the types can be learned only from the values. */
  public static boolean needsScan(TableFile file) {
    return !file.columns().stream().allMatch(StoredColumn::settled);
  }

  /** Looks at every value of these segments that the header does not vouch for. */
  public static FileProfile of(TableFile file, List<Segment> segments) throws IOException {
    FileProfile profile = new FileProfile(file);
    if (needsScan(file)) {
      profile.scan(file, segments);
    }
    return profile;
  }

  private void scan(TableFile file, List<Segment> segments) throws IOException {
    List<ColumnRequest> open = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Field hint = columns.get(i).declared();
      if (!columns.get(i).settled()) {
        open.add(new ColumnRequest(i, hint == null ? Type.of(Kind.STRING) : hint.type()));
        observed.put(i, new TypeProfile(caseSensitive));
      }
    }
    SegmentReader reader = file.reader(open, segments);
    Selection all = new Selection();
    for (int step = 0; step < segments.size(); step++) {
      for (int rows = reader.first(step); rows >= 0; rows = reader.next()) {
        for (int i = 0; rows > 0 && i < open.size(); i++) {
          int column = open.get(i).column();
          reader.observe(i, requireNonNull(observed.get(column)));
          if (columns.get(column).declared() != null && !contradicted.get(column)) {
            try {
              reader.column(i, all.selectAll(rows));
            } catch (ValueMismatchException e) {
              contradicted.set(column);
            }
          }
        }
      }
    }
  }

  /** Adds what was seen in another part of the same file. */
  public FileProfile merge(FileProfile part) {
    part.observed.forEach((column, profile) -> requireNonNull(observed.get(column)).merge(profile));
    contradicted.or(part.contradicted);
    return this;
  }

  /** The header's columns if they alone give the types, so that like files can be passed over. */
  public @Nullable List<StoredColumn> settledColumns() {
    return observed.isEmpty() ? columns : null;
  }

  /** Adds this file's columns to those of a table. A hint stands if every value fits it. */
  public void addTo(TypeProfile table) {
    for (int i = 0; i < columns.size(); i++) {
      StoredColumn column = columns.get(i);
      Field declared = column.declared();
      if (declared != null && !contradicted.get(i)) {
        table.declare(new Field(column.name(), declared.type(), declared.annotation()));
      } else {
        table.field(column.name()).merge(requireNonNull(observed.get(i)));
      }
    }
  }

  /** The schema of this file alone. */
  public Schema schema() {
    TypeProfile table = new TypeProfile(caseSensitive);
    addTo(table);
    return new Schema(table.resolveFields());
  }
}
