/** Conversion between CSV, btx, ctx and Parquet as a Spark job. */
@NullMarked
package io.btx.spark.convert;

import org.jspecify.annotations.NullMarked;
