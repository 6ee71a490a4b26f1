package io.btx.format.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.btx.format.type.SerialBytes;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class KeyIndexTest {
  @Property(tries = 150, seed = "1")
  void findsExactlyTheRowsOfEachKeyInBoundedMemory(
      @ForAll long seed,
      @ForAll @IntRange(max = 3000) int rows,
      @ForAll @IntRange(max = 16) int layers,
      @ForAll @IntRange(min = 1, max = 256) int values) {
    Random random = new Random(seed);
    int first = random.nextInt(SerialBytes.LENGTH - layers + 1);
    Supplier<SerialBytes> keys =
        () -> {
          byte[] bytes = new byte[SerialBytes.LENGTH];
          IntStream.range(first, first + layers)
              .forEach(layer -> bytes[layer] = (byte) (random.nextInt(values) * 7));
          return SerialBytes.of(bytes, 0, bytes.length);
        };
    List<SerialBytes> stored = Stream.generate(keys).limit(rows).toList();
    KeyIndex index =
        new KeyIndex(
            stored.stream().mapToLong(SerialBytes::high).toArray(),
            stored.stream().mapToLong(SerialBytes::low).toArray());
    Map<SerialBytes, List<Integer>> expected =
        IntStream.range(0, rows).boxed().collect(Collectors.groupingBy(stored::get));

    Stream<SerialBytes> near =
        stored.stream()
            .limit(200)
            .flatMap(
                key ->
                    Stream.of(
                        key,
                        new SerialBytes(key.high() ^ 1L << random.nextInt(64), key.low()),
                        new SerialBytes(key.high(), key.low() ^ 1L << random.nextInt(64))));
    List<SerialBytes> probes = Stream.concat(near, Stream.generate(keys).limit(200)).toList();
    int[] found = new int[probes.size()];
    index.find(
        probes.stream().mapToLong(SerialBytes::high).toArray(),
        probes.stream().mapToLong(SerialBytes::low).toArray(),
        found.length,
        found);
    for (int i = 0; i < found.length; i++) {
      assertThat(index.find(probes.get(i).high(), probes.get(i).low())).isEqualTo(found[i]);
      assertThat(
              IntStream.iterate(found[i], row -> row != KeyIndex.NONE, index::next)
                  .boxed()
                  .toList())
          .isEqualTo(expected.getOrDefault(probes.get(i), List.of()));
    }
    assertThat(index.bytes()).isLessThan(64L * rows + 40_000);
  }
}
