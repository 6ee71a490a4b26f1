/** Writers, and commits that replace data only once its successor is in place. */
@NullMarked
package io.btx.spark.write;

import org.jspecify.annotations.NullMarked;
