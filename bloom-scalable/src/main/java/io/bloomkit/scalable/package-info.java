/** A filter that grows without knowing the count, and keeps its rate. */
@NullMarked
package io.bloomkit.scalable;

import org.jspecify.annotations.NullMarked;
