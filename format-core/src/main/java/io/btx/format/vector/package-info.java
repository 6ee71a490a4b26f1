/** Reusable batches of one column's values. */
@NullMarked
package io.btx.format.vector;

import org.jspecify.annotations.NullMarked;
