package io.bloomkit.internal;

import io.bloomkit.BloomFilter;

/** A filter on the heap, as {@link KryoSerializer} needs it. */
public interface Copyable {
  BloomFilter<?> copy();
}
