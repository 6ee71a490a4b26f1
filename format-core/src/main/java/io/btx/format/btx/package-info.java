/** The btx format: rows of tagged values. */
@NullMarked
package io.btx.format.btx;

import org.jspecify.annotations.NullMarked;
