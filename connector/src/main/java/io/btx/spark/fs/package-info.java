/** Files through Hadoop's FileSystem. */
@NullMarked
package io.btx.spark.fs;

import org.jspecify.annotations.NullMarked;
