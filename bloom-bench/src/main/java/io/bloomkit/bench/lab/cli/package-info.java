/** The {@code bench fpr} command. */
@NullMarked
package io.bloomkit.bench.lab.cli;

import org.jspecify.annotations.NullMarked;
