/** Sizes the sample of each point, measures it and judges it. No API. */
@NullMarked
package io.bloomkit.bench.lab.measure;

import org.jspecify.annotations.NullMarked;
