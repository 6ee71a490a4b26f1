package io.btx.format.query;

import io.btx.format.table.Segment;
import io.btx.format.vector.Selection;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Any of several predicates. */
final class Disjunction extends Predicate {
  private final List<Predicate> parts;

  Disjunction(List<Predicate> parts) {
    this.parts = List.copyOf(parts);
  }

  @Override
  IntStream columns() {
    return parts.stream().flatMapToInt(Predicate::columns);
  }

  @Override
  void filter(Columns batch, Selection selection) throws IOException {
    byte[] passed = new byte[selection.total()];
    Selection trial = new Selection();
    for (Predicate part : parts) {
      trial.copyFrom(selection);
      part.filter(batch, trial);
      for (int i = 0; i < trial.count(); i++) {
        passed[trial.rows()[i]] = 1;
      }
    }
    selection.keep(passed, true);
  }

  @Override
  Verdict judge(Bounds bounds, Segment segment) throws IOException {
    Verdict most = Verdict.NONE;
    for (int i = 0; i < parts.size() && most != Verdict.ALL; i++) {
      Verdict verdict = parts.get(i).judge(bounds, segment);
      most = verdict == Verdict.NONE ? most : verdict;
    }
    return most;
  }

  @Override
  int cost() {
    return 1 + parts.stream().mapToInt(Predicate::cost).sum();
  }
}
