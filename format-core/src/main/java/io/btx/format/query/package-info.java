/** Filters, pruning, top-N and partial aggregates over vectors, once for both formats. */
@NullMarked
package io.btx.format.query;

import org.jspecify.annotations.NullMarked;
