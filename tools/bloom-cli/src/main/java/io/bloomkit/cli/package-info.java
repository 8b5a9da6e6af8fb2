/**
 * The {@code bloom} command. {@code Bloom} dispatches to one class for each subcommand. Keys come
 * in through {@code KeyFiles}, and filters go in and out through {@code FilterFile}.
 */
@NullMarked
package io.bloomkit.cli;

import org.jspecify.annotations.NullMarked;
