package io.bloomkit.internal.format;

import io.bloomkit.internal.hash.Hashes;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives filters of one shape the same header, which is larger than all the rest of a small filter.
 * It also saves parsing that header again. Thread-safe.
 */
final class SharedHeaders {
  /** Bounds the cache to about 2 MB. */
  private static final int MAX_ENTRIES = 4096;

  private static final int MAX_HEADER_BYTES = 256;

  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  private record Entry(byte[] encoded, Header header) {}

  private static final Map<Long, Entry> BY_HASH = new ConcurrentHashMap<>();

  private SharedHeaders() {}

  /** As {@link HeaderCodec#decode}. */
  static Header decode(byte[] encoded) {
    Long hash = Hashes.ofBytes(encoded);
    Entry known = BY_HASH.get(hash);
    if (known != null && Arrays.equals(known.encoded, encoded)) {
      return known.header;
    }
    Header header = HeaderCodec.decode(encoded);
    if (header.growth() == null && encoded.length <= MAX_HEADER_BYTES) {
      if (BY_HASH.size() >= MAX_ENTRIES) {
        BY_HASH.clear();
      }
      BY_HASH.put(hash, new Entry(encoded, header));
    }
    return header;
  }
}
