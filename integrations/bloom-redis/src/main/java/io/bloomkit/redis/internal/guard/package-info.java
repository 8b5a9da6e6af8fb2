/** The filter of a cache guard that several servers share. */
@NullMarked
package io.bloomkit.redis.internal.guard;

import org.jspecify.annotations.NullMarked;
