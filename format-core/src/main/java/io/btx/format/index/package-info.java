/** An in-memory index of serial-byte keys. */
@NullMarked
package io.btx.format.index;

import org.jspecify.annotations.NullMarked;
