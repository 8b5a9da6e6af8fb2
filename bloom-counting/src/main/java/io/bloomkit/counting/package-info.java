/** A counting filter with deletion, and a cache guard built on it. */
@NullMarked
package io.bloomkit.counting;

import org.jspecify.annotations.NullMarked;
