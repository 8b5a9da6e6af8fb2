package io.bloomkit.bench.lab;

import java.util.OptionalInt;

/** A filter under test. One thread uses it at a time. */
public interface LabFilter {
  /** Adds a text key. */
  void put(String key);

  /** Looks up a text key. */
  boolean mightContain(String key);

  /** Returns the memory that the bits or counters take. */
  long sizeInBytes();

  /** Adds a numeric key: by default, as its decimal digits. */
  default void putLong(long key) {
    put(Long.toString(key));
  }

  /** Looks up a numeric key: by default, as its decimal digits. */
  default boolean mightContainLong(long key) {
    return mightContain(Long.toString(key));
  }

  /** Returns how many of the first {@code length} keys test positive. */
  default int countLongs(long[] keys, int length) {
    int hits = 0;
    for (int i = 0; i < length; i++) {
      hits += mightContainLong(keys[i]) ? 1 : 0;
    }
    return hits;
  }

  /** Returns the rate that theory expects now that it holds this many keys, or NaN if unknown. */
  default double predictedFpp(long keys) {
    return Double.NaN;
  }

  /** Returns the number of stages, if it is a filter that grows by adding them. */
  default OptionalInt stages() {
    return OptionalInt.empty();
  }

  /** Returns the number of counters that are stuck at their maximum. */
  default long saturatedCounters() {
    return 0;
  }
}
