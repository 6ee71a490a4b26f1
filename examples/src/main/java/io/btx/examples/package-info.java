/** Small programs to copy from. */
@NullMarked
package io.btx.examples;

import org.jspecify.annotations.NullMarked;
