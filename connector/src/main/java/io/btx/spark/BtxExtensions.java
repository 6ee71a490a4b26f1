package io.btx.spark;

import io.btx.spark.keys.SerialFunctions;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;

/** The session extension. Spark loads it by itself if the jar is there when the session starts. */
public final class BtxExtensions implements SparkSessionExtensionsProvider {
  @Override
  public scala.runtime.BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(session -> new ScanUpgrade(false));
    extensions.injectColumnar(session -> new FastTransitions());
    SerialFunctions.inject(extensions);
    return scala.runtime.BoxedUnit.UNIT;
  }
}
