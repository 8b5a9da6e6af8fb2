/** Step 4: tables as files, in the format that docs/format.md describes. */
@NullMarked
package io.bloomkit.internal.format;

import org.jspecify.annotations.NullMarked;
