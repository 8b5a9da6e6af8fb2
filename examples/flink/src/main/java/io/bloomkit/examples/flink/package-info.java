/** Flink functions that keep filters in their state. */
@NullMarked
package io.bloomkit.examples.flink;

import org.jspecify.annotations.NullMarked;
