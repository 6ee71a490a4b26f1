/** Our own metadata, which both formats keep where esProc ignores it. */
@NullMarked
package io.btx.format.meta;

import org.jspecify.annotations.NullMarked;
