package io.btx.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * Times contenders side by side. Each is warmed up and then run in turn with the others, round
 * after round, so that a slow minute on the machine hits them all.
 */
final class Race {
  private static final int MIN_ROUNDS = Integer.getInteger("rounds", 2);
  private static final int MAX_ROUNDS = 15;

  /** A contender is warmed up for this long, and past its fewest rounds is measured for as long. */
  private static final double BUDGET_MILLIS =
      Double.parseDouble(System.getProperty("budgetMillis", "1200"));

  /** Names, separated by commas, to run alone while tuning. */
  private static final String ONLY = System.getProperty("only", "");

  private final Map<String, Callable<?>> contenders = new LinkedHashMap<>();

  /** A contender's result is compared with the others', unless it is null. */
  Race add(String name, Callable<?> work) {
    if (includes(name)) {
      contenders.put(name, work);
    }
    return this;
  }

  static boolean includes(String name) {
    return ONLY.isEmpty() || List.of(ONLY.split(",", -1)).contains(name);
  }

  /** The median milliseconds of each. */
  Map<String, Double> run() throws Exception {
    Object agreed = null;
    for (Map.Entry<String, Callable<?>> contender : contenders.entrySet()) {
      long start = System.nanoTime();
      Object result = contender.getValue().call();
      if (result != null && agreed != null && !result.equals(agreed)) {
        throw new IllegalStateException(
            contender.getKey() + " answers " + result + " where others answer " + agreed);
      }
      agreed = result == null ? agreed : result;
      for (int round = 1; round < MAX_ROUNDS && millisSince(start) < BUDGET_MILLIS; round++) {
        contender.getValue().call();
      }
    }
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (int round = 0; round < MAX_ROUNDS; round++) {
      for (Map.Entry<String, Callable<?>> contender : contenders.entrySet()) {
        List<Double> own = times.computeIfAbsent(contender.getKey(), name -> new ArrayList<>());
        if (round < MIN_ROUNDS || own.stream().mapToDouble(time -> time).sum() < BUDGET_MILLIS) {
          long start = System.nanoTime();
          contender.getValue().call();
          own.add(millisSince(start));
        }
      }
    }
    Map<String, Double> medians = new LinkedHashMap<>();
    times.forEach(
        (name, own) -> {
          Collections.sort(own);
          medians.put(name, (own.get(own.size() / 2) + own.get((own.size() - 1) / 2)) / 2);
        });
    return medians;
  }

  static double millisSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e6;
  }
}
