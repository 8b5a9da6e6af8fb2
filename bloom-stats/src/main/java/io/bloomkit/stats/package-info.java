/** Confidence intervals for measured false-positive rates. */
@NullMarked
package io.bloomkit.stats;

import org.jspecify.annotations.NullMarked;
