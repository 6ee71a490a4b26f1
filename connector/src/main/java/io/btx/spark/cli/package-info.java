/** The command line, which is the jar's main class. */
@NullMarked
package io.btx.spark.cli;

import org.jspecify.annotations.NullMarked;
