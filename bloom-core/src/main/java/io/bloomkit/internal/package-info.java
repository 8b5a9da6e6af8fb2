/**
 * The base classes of all filters. They hold the funnel, and turn every way of passing keys into
 * hashes for a table. Nothing here or below is API, and all of it may change.
 */
@NullMarked
package io.bloomkit.internal;

import org.jspecify.annotations.NullMarked;
