package io.btx.spark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DisplayTest {
  private final StringWriter text = new StringWriter();
  private final AtomicLong seconds = new AtomicLong();

  private void showProgress(boolean terminal) {
    try (ProgressDisplay display =
        new ProgressDisplay(new PrintWriter(text), terminal, () -> seconds.get() * 1_000_000_000)) {
      for (; seconds.get() <= 6; seconds.incrementAndGet()) {
        display.update("Converting", 10_000_000 * seconds.get(), 100_000_000);
      }
    }
  }

  @Test
  void terminalGetsABarWithRateAndTimeLeft() {
    showProgress(true);
    assertThat(text.toString())
        .contains("\r\u001B[KConverting ██████████░░░░░░░░░░ 50% of 100.0 MB, 10.0 MB/s, 5 s left")
        .doesNotContain("\n");
  }

  @Test
  void logGetsAFewPlainLines() {
    showProgress(false);
    assertThat(text.toString().lines())
        .containsExactly("Converting 100.0 MB", "Converting 50% of 100.0 MB, 10.0 MB/s, 5 s left");
  }

  @Test
  void tablesEscapeControlsAndAlignWideCharacters() {
    Terminal.table(
        new PrintWriter(text, true),
        List.of("a", "b"),
        List.of(List.of("上海", "\u001B[2J\n\u202E"), List.of("x", "y")));
    assertThat(text.toString().lines())
        .containsExactly(
            "a     b", "----  -----------------", "上海  \\u001b[2J\\n\\u202e", "x     y");
  }
}
