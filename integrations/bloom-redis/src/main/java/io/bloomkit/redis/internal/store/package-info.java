/** How a filter lies in Redis: its catalog entry, its generations and their shards. */
@NullMarked
package io.bloomkit.redis.internal.store;

import org.jspecify.annotations.NullMarked;
