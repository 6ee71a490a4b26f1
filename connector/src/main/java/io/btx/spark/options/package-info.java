/** The connector's options. */
@NullMarked
package io.btx.spark.options;

import org.jspecify.annotations.NullMarked;
