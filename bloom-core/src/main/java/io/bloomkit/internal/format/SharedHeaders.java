package io.bloomkit.internal.format;

import java.nio.ByteBuffer;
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

  private static final Map<Integer, Entry> BY_CHECKSUM = new ConcurrentHashMap<>();

  private SharedHeaders() {}

  /** As {@link HeaderCodec#decode}. */
  static Header decode(byte[] encoded) {
    Integer checksum = ByteBuffer.wrap(encoded).getInt(encoded.length - Header.CHECKSUM_BYTES);
    Entry known = BY_CHECKSUM.get(checksum);
    if (known != null && Arrays.equals(known.encoded, encoded)) {
      return known.header;
    }
    Header header = HeaderCodec.decode(encoded);
    if (header.growth() == null && encoded.length <= MAX_HEADER_BYTES) {
      if (BY_CHECKSUM.size() >= MAX_ENTRIES) {
        BY_CHECKSUM.clear();
      }
      BY_CHECKSUM.put(checksum, new Entry(encoded, header));
    }
    return header;
  }
}
