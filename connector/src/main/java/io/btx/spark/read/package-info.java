/** Schemas, pushdown, split planning and readers. */
@NullMarked
package io.btx.spark.read;

import org.jspecify.annotations.NullMarked;
