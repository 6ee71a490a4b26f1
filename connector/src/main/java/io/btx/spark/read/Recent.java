package io.btx.spark.read;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Maps that keep only their most recently used entries. */
final class Recent {
  private Recent() {}

  static <K, V> Map<K, V> map(int entries) {
    return Collections.synchronizedMap(
        new LinkedHashMap<>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
            return size() > entries;
          }
        });
  }
}
