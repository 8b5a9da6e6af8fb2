/** The {@code bench} command. */
@NullMarked
package io.bloomkit.bench;

import org.jspecify.annotations.NullMarked;
