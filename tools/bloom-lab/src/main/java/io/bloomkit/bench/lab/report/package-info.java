/** Turns the lab's results into a CSV file, plots and a page. */
@NullMarked
package io.bloomkit.bench.lab.report;

import org.jspecify.annotations.NullMarked;
