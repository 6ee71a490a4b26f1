package io.btx.spark.convert;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;

/** Counts the bytes that tasks read, and tells the listener. */
final class Meter implements AutoCloseable {
  private static final long PERIOD_MILLIS = 250;

  /** Spark adds a task's count only when it ends, so tasks in this JVM also count here. */
  private static final Map<Long, AtomicLong> RUNNING = new ConcurrentHashMap<>();

  /** What tasks count with. */
  record Counter(LongAccumulator finished) implements Serializable {
    void add(long bytes) {
      finished.add(bytes);
      AtomicLong running = RUNNING.get(finished.id());
      if (running != null) {
        running.addAndGet(bytes);
      }
    }
  }

  final Counter counter;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  @SuppressWarnings("FutureReturnValueIgnored") // A listener that fails only hears no more.
  Meter(SparkSession spark, Progress listener, String step, long before, long total) {
    LongAccumulator finished = spark.sparkContext().longAccumulator();
    AtomicLong running = new AtomicLong();
    counter = new Counter(finished);
    RUNNING.put(finished.id(), running);
    timer.scheduleWithFixedDelay(
        () ->
            listener.update(
                step, Math.min(total, before + Math.max(running.get(), finished.sum())), total),
        0,
        PERIOD_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdown();
    RUNNING.remove(counter.finished.id());
  }
}
