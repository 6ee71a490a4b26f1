/** What both formats implement: a file is its columns and a list of segments. */
@NullMarked
package io.btx.format.table;

import org.jspecify.annotations.NullMarked;
