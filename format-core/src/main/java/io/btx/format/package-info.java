/** Readers and writers of esProc SPL's btx and ctx files. Start at {@link io.btx.format.Tables}. */
@NullMarked
package io.btx.format;

import org.jspecify.annotations.NullMarked;
