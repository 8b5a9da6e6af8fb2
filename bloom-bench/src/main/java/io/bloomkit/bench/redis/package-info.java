/** The speed of the shared filter beside Redisson's. */
@NullMarked
package io.bloomkit.bench.redis;

import org.jspecify.annotations.NullMarked;
