/** Every call whose signature differs between Spark, Scala or Hadoop versions. */
@NullMarked
package io.btx.spark.bridge;

import org.jspecify.annotations.NullMarked;
