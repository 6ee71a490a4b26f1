package io.btx.spark.convert.csv;

import io.btx.format.type.Field;
import io.btx.format.type.Kind;
import io.btx.format.type.Names;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of all files, united by name. */
final class LakeColumns {
  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}\\uFEFF\\u200B]+");

  /** A column of the table. */
  static final class Column {
    final String name;
    @Nullable Field declared;

    /** Whether some file or the user names it. If not, it is kept only if it has a value. */
    boolean named;

    /** Where it is: each a file's number and a field's. */
    final List<int[]> places = new ArrayList<>();

    Column(String name) {
      this.name = name;
    }
  }

  final List<Column> columns = new ArrayList<>();

  /** For each file, the column of each of its fields and constants. */
  final List<List<Column>> byFile = new ArrayList<>();

  /** Each rename once, and the column that it concerns. */
  final Map<String, Column> renames = new LinkedHashMap<>();

  private final Map<String, Column> byName = new HashMap<>();
  private final Map<String, Column> byLooseName = new HashMap<>();
  private final Declared declared;

  LakeColumns(List<CsvFile> files, List<Layout> layouts, boolean header, Declared declared)
      throws CsvException {
    this.declared = declared;
    if (declared.closed()) {
      declared.columns().forEach(field -> declare(add(field.name()), field));
      if (declared.foldersFromColumns()) {
        declared.folderKeys().forEach(key -> add(key).named = true);
      }
    }
    for (int i = 0; i < files.size(); i++) {
      List<String> names = layouts.get(i).header();
      addFile(files.get(i), header ? names : namesByPosition(names.size()));
    }
    for (Field field : declared.closed() ? List.<Field>of() : declared.columns()) {
      Column column = byName.getOrDefault(fold(field.name()), byLooseName.get(loose(field.name())));
      if (column == null) {
        throw new IllegalArgumentException(
            "--schema names `"
                + field.name()
                + "`, which no file has. The columns are "
                + columns.stream().map(known -> known.name).toList());
      }
      declare(column, field);
    }
    for (Column column : columns) {
      Field field = column.declared;
      if (field != null
          && !column.places.isEmpty()
          && field.type().kind() != Kind.STRING
          && Reading.waysOf(field.type()) == 0) {
        throw new IllegalArgumentException(
            "Column `"
                + column.name
                + "` cannot be read from CSV as "
                + field.type()
                + ". Read it as string");
      }
    }
  }

  private static void declare(Column column, Field field) {
    column.declared = field;
    column.named = true;
  }

  /** Without a header, a schema gives the names, unless it speaks of columns by their position. */
  private List<String> namesByPosition(int width) {
    List<Field> given = declared.columns();
    boolean naming = !given.stream().allMatch(field -> field.name().matches("(?i)column_\\d+"));
    return IntStream.range(0, width)
        .mapToObj(i -> naming && i < given.size() ? given.get(i).name() : "")
        .toList();
  }

  private Column add(String name) {
    Column column = new Column(name);
    columns.add(column);
    byName.put(fold(name), column);
    byLooseName.putIfAbsent(loose(name), column);
    return column;
  }

  private void addFile(CsvFile file, List<String> header) throws CsvException {
    List<String> names = distinctNames(file, header);
    List<@Nullable Column> exact = new ArrayList<>();
    names.forEach(name -> exact.add(byName.get(fold(name))));
    Set<@Nullable Column> taken = new HashSet<>(exact);
    List<Column> matched = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String written = i < header.size() ? tidy(header.get(i)) : names.get(i);
      Column column = exact.get(i);
      if (column == null) {
        Column alike = byLooseName.get(loose(names.get(i)));
        column = alike == null || taken.contains(alike) ? add(names.get(i)) : alike;
        taken.add(column);
      }
      if (declared.closed() && !column.named && !written.isEmpty()) {
        throw notInTable(file, column);
      }
      column.named |= !written.isEmpty();
      column.places.add(new int[] {byFile.size(), i});
      matched.add(column);
      if (!written.equals(column.name) && header.stream().anyMatch(name -> !name.isEmpty())) {
        renames.putIfAbsent(
            (written.isEmpty() ? "(blank)" : written) + " -> " + column.name, column);
      }
    }
    byFile.add(matched);
  }

  static CsvException notInTable(CsvFile file, Column column) {
    return new CsvException(
        "Cannot append "
            + file.name()
            + ": the table has no column `"
            + column.name
            + "`. Remove the column, or convert all the files again with --overwrite.");
  }

  /** The header's names, then the constants', distinct even ignoring case. */
  private List<String> distinctNames(CsvFile file, List<String> header) {
    Set<String> used = new HashSet<>();
    file.constants().keySet().forEach(key -> used.add(fold(key)));
    if (!declared.foldersFromColumns()) {
      declared.folderKeys().forEach(key -> used.add(fold(key)));
    }
    List<String> names = new ArrayList<>(header.stream().map(LakeColumns::tidy).toList());
    BitSet clashing = new BitSet();
    for (int i = 0; i < names.size(); i++) {
      clashing.set(i, names.get(i).isEmpty() || !used.add(fold(names.get(i))));
    }
    Map<String, Integer> repeats = new HashMap<>();
    clashing.stream()
        .forEach(
            i -> {
              String base = names.get(i).isEmpty() ? "column_" + (i + 1) : names.get(i);
              String name = base;
              while (!used.add(fold(name))) {
                name = base + "_" + (repeats.merge(fold(base), 1, Integer::sum) + 1);
              }
              names.set(i, name);
            });
    names.addAll(file.constants().keySet());
    return names;
  }

  private static String tidy(String name) {
    return SPACES.matcher(name).replaceAll(" ").strip();
  }

  private static String fold(String name) {
    return Names.fold(name, false);
  }

  /** The form in which `Order ID`, `order_id` and `OrderId` are equal. */
  private static String loose(String name) {
    return fold(SPACES.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC)).replaceAll(""))
        .replace("_", "");
  }
}
