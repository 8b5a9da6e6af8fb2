package io.bloomkit.interop;

/**
 * What the header of a Guava or Spark file says. Immutable.
 *
 * @param format "Guava MURMUR128_MITZ_64", "Guava MURMUR128_MITZ_32", "Spark V1" or "Spark V2"
 * @param probes the bits that one key sets: k
 * @param bits the size of the filter: m
 * @param seed the seed of a Spark V2 filter, and otherwise 0
 */
public record ForeignFilterInfo(String format, int probes, long bits, int seed) {}
