/** Step 1: from a key to its 64-bit hash. */
@NullMarked
package io.bloomkit.internal.hash;

import org.jspecify.annotations.NullMarked;
