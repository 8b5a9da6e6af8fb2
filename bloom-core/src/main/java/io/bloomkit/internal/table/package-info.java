/** Step 3: the words that hold the slots, and how threads read and write them. */
@NullMarked
package io.bloomkit.internal.table;

import org.jspecify.annotations.NullMarked;
