/** Reads CSV files into typed vectors without changing a value. Nothing here needs Spark. */
@NullMarked
package io.btx.spark.convert.csv;

import org.jspecify.annotations.NullMarked;
