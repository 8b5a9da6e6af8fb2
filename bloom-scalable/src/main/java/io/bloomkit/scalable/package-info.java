/** Filters that grow and keep their rate: one for an unknown count, and one whose keys expire. */
@NullMarked
package io.bloomkit.scalable;

import org.jspecify.annotations.NullMarked;
