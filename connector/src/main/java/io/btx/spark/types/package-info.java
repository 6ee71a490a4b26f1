/** Spark's types and values to and from ours. */
@NullMarked
package io.btx.spark.types;

import org.jspecify.annotations.NullMarked;
