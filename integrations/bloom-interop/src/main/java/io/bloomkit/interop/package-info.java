/** Reads and writes the filter files of Guava and Spark, without either library. */
@NullMarked
package io.bloomkit.interop;

import org.jspecify.annotations.NullMarked;
