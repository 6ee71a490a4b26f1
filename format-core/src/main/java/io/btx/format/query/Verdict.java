package io.btx.format.query;

/** Which of a segment's rows satisfy a predicate, as far as its statistics tell. */
enum Verdict {
  NONE,
  SOME,
  ALL;

  Verdict negate() {
    return this == SOME ? SOME : this == ALL ? NONE : ALL;
  }
}
