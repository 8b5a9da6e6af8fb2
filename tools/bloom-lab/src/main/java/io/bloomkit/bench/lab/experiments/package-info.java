/** Turns the options into the points that each experiment measures. No API. */
@NullMarked
package io.bloomkit.bench.lab.experiments;

import org.jspecify.annotations.NullMarked;
