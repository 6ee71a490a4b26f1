package io.btx.format.fuzz;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import java.nio.file.Path;
import io.btx.format.testing.Rows;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.ValueSource;
import static org.assertj.core.api.Assertions.assertThat;
class FuzzReplayTest {
  @ParameterizedTest
  @ValueSource(strings = {"btx", "ctx"})
  void theSeedsAreSoundFiles(String format, @TempDir Path scratch) throws IOException {
    for (byte[] seed : ReaderFuzzer.seeds(format, scratch)) {
      assertThat(Rows.read(Rows.open(ReaderFuzzer.expand(seed)))).isNotEmpty();
    }
  }
}
