package io.bloomkit.interop;

import io.bloomkit.Funnel;

/** How one library encodes and hashes keys. Immutable. */
sealed interface KeyScheme permits GuavaScheme, SparkScheme {
  Probes ofInt(int key);

  Probes ofLong(long key);

  Probes ofBytes(byte[] bytes, int offset, int length);

  <T> Probes of(T key, Funnel<? super T> funnel);
}
