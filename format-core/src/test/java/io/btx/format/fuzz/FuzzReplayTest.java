package io.btx.format.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.btx.format.testing.Rows;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FuzzReplayTest {
  @ParameterizedTest
  @ValueSource(strings = {"btx", "ctx"})
  void theSeedsAreSoundFiles(String format, @TempDir Path scratch) throws IOException {
    for (byte[] seed : ReaderFuzzer.seeds(format, scratch)) {
      assertThat(Rows.read(Rows.open(ReaderFuzzer.expand(seed)))).isNotEmpty();
    }
  }
}
