/** Turning a stream of bytes into lines, and lines into the rows of a table. */
@NullMarked
package io.bloomkit.cli.input;

import org.jspecify.annotations.NullMarked;
