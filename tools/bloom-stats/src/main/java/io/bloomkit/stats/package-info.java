/** Confidence intervals for measured false-positive rates, and the theory to compare them with. */
@NullMarked
package io.bloomkit.stats;

import org.jspecify.annotations.NullMarked;
