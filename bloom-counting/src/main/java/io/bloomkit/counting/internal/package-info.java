/** The workings of the cache guard. This is no API. */
@NullMarked
package io.bloomkit.counting.internal;

import org.jspecify.annotations.NullMarked;
