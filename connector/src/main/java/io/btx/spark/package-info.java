/** The btx and ctx data sources, and how they enter a session. */
@NullMarked
package io.btx.spark;

import org.jspecify.annotations.NullMarked;
