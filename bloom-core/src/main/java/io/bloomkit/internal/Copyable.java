package io.bloomkit.internal;

import io.bloomkit.BloomFilter;

/** Lets {@link KryoSerializer} copy a filter of any variant. Flink does so during a checkpoint. */
public interface Copyable {
  BloomFilter<?> copy();
}
