/** The benchmarks behind docs/performance.md. */
@NullMarked
package io.btx.bench;

import org.jspecify.annotations.NullMarked;
