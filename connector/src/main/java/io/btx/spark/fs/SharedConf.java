package io.btx.spark.fs;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop configuration for tasks. Hadoop's own serialization gzips each of a thousand settings,
 * which is a tenth of a short query's time.
 */
public final class SharedConf implements Serializable {
  private final String[] keysAndValues;
  private transient @Nullable Configuration conf;

  private SharedConf(Configuration conf) {
    List<String> all = new ArrayList<>();
    conf.forEach(setting -> Collections.addAll(all, setting.getKey(), setting.getValue()));
    keysAndValues = all.toArray(String[]::new);
    this.conf = conf;
  }

  public static Broadcast<SharedConf> broadcast(SparkSession session, Configuration conf) {
    return JavaSparkContext.fromSparkContext(session.sparkContext())
        .broadcast(new SharedConf(conf));
  }

  public synchronized Configuration get() {
    if (conf == null) {
      conf = new Configuration(false);
      for (int i = 0; i < keysAndValues.length; i += 2) {
        conf.set(keysAndValues[i], keysAndValues[i + 1]);
      }
    }
    return conf;
  }
}
