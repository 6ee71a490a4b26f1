package io.btx.spark.keys;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a key join does, by column position.
 *
 * @param sources for each output column, its place on the probe side, or the complement of its
 *     place on the build side
 */
record KeyJoin(Kind kind, int probeKey, int buildKey, List<Integer> sources)
    implements Serializable {
  /** An outer join keeps the probe side's rows. */
  enum Kind {
    INNER,
    OUTER,
    SEMI,
    ANTI
  }

  /** The build side's columns that are broadcast: the key, and then those of the output. */
  int[] buildColumns() {
    return IntStream.concat(
            IntStream.of(buildKey),
            sources.stream().filter(source -> source < 0).mapToInt(source -> ~source))
        .distinct()
        .toArray();
  }
}
