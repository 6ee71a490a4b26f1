/** Column types and schemas. */
@NullMarked
package io.btx.format.type;

import org.jspecify.annotations.NullMarked;
