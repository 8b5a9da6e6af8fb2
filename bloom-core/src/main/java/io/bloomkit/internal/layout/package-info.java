/** Step 2: from a hash to the slots that it sets, and the size and rate that follow from that. */
@NullMarked
package io.bloomkit.internal.layout;

import org.jspecify.annotations.NullMarked;
