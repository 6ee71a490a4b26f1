/** Serial-byte keys: their SQL functions, and the join that indexes them. */
@NullMarked
package io.btx.spark.keys;

import org.jspecify.annotations.NullMarked;
