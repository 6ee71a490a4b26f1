/** esProc's tagged values, to and from vectors. */
@NullMarked
package io.btx.format.codec;

import org.jspecify.annotations.NullMarked;
