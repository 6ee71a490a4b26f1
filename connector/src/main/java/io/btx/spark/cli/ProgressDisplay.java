package io.btx.spark.cli;

import io.btx.spark.convert.Progress;
import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A bar that is redrawn on a terminal, and otherwise a plain line now and then. */
final class ProgressDisplay implements Progress, AutoCloseable {
  private static final long LINE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int BAR_WIDTH = 20;
  private static final String CLEAR_LINE = "\r\u001B[K";

  private final PrintWriter err;
  private final boolean terminal;
  private final LongSupplier nanoClock;
  private String step = "";
  private long lastTotal;
  private long stepStart;
  private long lastLine;
  private boolean closed;

  ProgressDisplay(PrintWriter err, boolean terminal, LongSupplier nanoClock) {
    this.err = err;
    this.terminal = terminal;
    this.nanoClock = nanoClock;
  }

  @Override
  public synchronized void update(String current, long done, long total) {
    long now = nanoClock.getAsLong();
    boolean begins = !current.equals(step) || total != lastTotal;
    if (begins) {
      step = current;
      stepStart = now;
    }
    lastTotal = total;
    if (closed || !(terminal || begins || now - lastLine >= LINE_NANOS)) {
      return;
    }
    lastLine = now;
    String line = step + " " + figures(done, total, (now - stepStart) / 1e9);
    err.print(terminal ? CLEAR_LINE + line : line + System.lineSeparator());
    err.flush();
  }

  private String figures(long done, long total, double seconds) {
    if (total == 0) {
      return Math.round(seconds) + " s";
    } else if (done == 0 || seconds == 0) {
      return Terminal.size((double) total);
    }
    double rate = done / seconds;
    return (terminal ? Terminal.bar((double) done / total, BAR_WIDTH) + " " : "")
        + 100 * done / total
        + "% of "
        + Terminal.size((double) total)
        + ", "
        + Terminal.size(rate)
        + "/s, "
        + Math.round((total - done) / rate)
        + " s left";
  }

  @Override
  public synchronized void close() {
    closed = true;
    err.print(terminal ? CLEAR_LINE : "");
    err.flush();
  }
}
