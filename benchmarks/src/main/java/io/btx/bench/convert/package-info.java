/** Measures the conversion of CSV beside Spark's and DuckDB's. */
@NullMarked
package io.btx.bench.convert;

import org.jspecify.annotations.NullMarked;
