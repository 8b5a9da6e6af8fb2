/**
 * False-positive experiments. Start at {@link io.bloomkit.bench.lab.Lab}.
 *
 * <p>A <i>point</i> is one subject at one setting, measured on many independent filters. A
 * <i>trial</i> is one lookup of a key that was never put, and a <i>hit</i> is a trial that tests
 * positive. The package {@code experiments} lists the points, {@code measure} turns each into a
 * row, and {@code report} presents the rows.
 */
@NullMarked
package io.bloomkit.bench.lab;

import org.jspecify.annotations.NullMarked;
