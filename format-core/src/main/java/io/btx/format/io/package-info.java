/** Bytes in and out, and the errors that name a file. */
@NullMarked
package io.btx.format.io;

import org.jspecify.annotations.NullMarked;
