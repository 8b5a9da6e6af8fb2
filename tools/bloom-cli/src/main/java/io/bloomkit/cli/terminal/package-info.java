/** What a command says: output, progress, quantities and errors. */
@NullMarked
package io.bloomkit.cli.terminal;

import org.jspecify.annotations.NullMarked;
