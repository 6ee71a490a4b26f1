/** The ctx format: chains of blocks that hold a frame per column and row group. */
@NullMarked
package io.btx.format.ctx;

import org.jspecify.annotations.NullMarked;
