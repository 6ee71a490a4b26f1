package io.btx.format.query;

import io.btx.format.table.Segment;
import io.btx.format.vector.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** All of several predicates. */
final class Conjunction extends Predicate {
  private final List<Predicate> parts;

  Conjunction(List<Predicate> parts) {
    this.parts = List.copyOf(parts);
  }

  /** Joins the ranges on each column, and drops null tests that other parts imply. */
  static Predicate of(List<Predicate> given) {
    Map<Integer, NumberRange> ranges = new LinkedHashMap<>();
    List<Predicate> parts = new ArrayList<>();
    for (Predicate part : given.stream().flatMap(whole -> partsOf(whole).stream()).toList()) {
      if (part instanceof NumberRange range && !range.negated) {
        ranges.merge(range.column, range, NumberRange::intersect);
      } else {
        parts.add(part);
      }
    }
    parts.addAll(ranges.values());
    Set<Integer> tested =
        parts.stream()
            .filter(part -> part instanceof ValueTest || part instanceof ColumnComparison)
            .flatMap(part -> part.columns().boxed())
            .collect(Collectors.toSet());
    parts.removeIf(
        part -> part instanceof NullTest test && test.negated && tested.contains(test.column));
    parts.sort(Comparator.comparingInt(Predicate::cost));
    return parts.size() == 1 ? parts.get(0) : new Conjunction(parts);
  }

  static List<Predicate> partsOf(Predicate predicate) {
    return predicate instanceof Conjunction conjunction ? conjunction.parts : List.of(predicate);
  }

  @Override
  IntStream columns() {
    return parts.stream().flatMapToInt(Predicate::columns);
  }

  @Override
  void filter(Columns batch, Selection selection) throws IOException {
    for (int i = 0; i < parts.size() && selection.count() > 0; i++) {
      parts.get(i).filter(batch, selection);
    }
  }

  @Override
  Verdict judge(Bounds bounds, Segment segment) throws IOException {
    Verdict least = Verdict.ALL;
    for (int i = 0; i < parts.size() && least != Verdict.NONE; i++) {
      Verdict verdict = parts.get(i).judge(bounds, segment);
      least = verdict == Verdict.ALL ? least : verdict;
    }
    return least;
  }

  @Override
  int cost() {
    return parts.stream().mapToInt(Predicate::cost).sum();
  }
}
