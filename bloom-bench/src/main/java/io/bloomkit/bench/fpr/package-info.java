/** The {@code bench fpr} command. */
@NullMarked
package io.bloomkit.bench.fpr;

import org.jspecify.annotations.NullMarked;
