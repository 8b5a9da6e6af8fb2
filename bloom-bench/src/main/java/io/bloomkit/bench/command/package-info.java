/** Times the {@code bloom} command beside the loop that one would write without it. */
@NullMarked
package io.bloomkit.bench.command;

import org.jspecify.annotations.NullMarked;
