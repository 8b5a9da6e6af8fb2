/** Turning lines, rows and arguments into keys and their hashes. */
@NullMarked
package io.bloomkit.cli.keys;

import org.jspecify.annotations.NullMarked;
