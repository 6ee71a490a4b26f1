package io.btx.spark.convert;

/** Hears how far a conversion is, a few times a second, from a thread of its own. */
public interface Progress {
  /** The total is 0 for a step whose size is not known. */
  void update(String step, long bytesDone, long bytesTotal);
}
