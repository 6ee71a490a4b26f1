package io.btx.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;

/** The session extension. Spark loads it by itself if the jar is there when the session starts. */
public final class BtxExtensions implements SparkSessionExtensionsProvider {
  @Override
  public scala.runtime.BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(session -> new ScanUpgrade(false));
    return scala.runtime.BoxedUnit.UNIT;
  }
}
