package io.bloomkit.interop;

import io.bloomkit.internal.hash.FunnelIds;
import java.util.Set;

/** Refuses the built-in funnels that would miss keys which a file holds. */
final class FunnelCheck {
  static final String UTF_8_STRINGS = FunnelIds.STRING_PREFIX + "UTF-8";

  private static final Set<String> NORMALISING =
      Set.of(FunnelIds.TEXT, FunnelIds.CASELESS, FunnelIds.HEX, FunnelIds.COLUMN);

  private FunnelCheck() {}

  static void check(String id, KeyScheme scheme) {
    if (NORMALISING.contains(id.replace(FunnelIds.SEQUENCE_PREFIX, ""))) {
      throw new IllegalArgumentException(
          FunnelIds.source(id)
              + " normalises keys, but Guava and Spark store them as they are, so it would miss"
              + " some. Use Funnels.stringFunnel(UTF_8).");
    }
    if (scheme instanceof SparkScheme && isUnknownToSpark(id)) {
      throw SparkSink.unsupported(FunnelIds.source(id));
    }
  }

  private static boolean isUnknownToSpark(String id) {
    return id.equals(FunnelIds.CHARS)
        || id.equals(FunnelIds.UUID)
        || id.startsWith(FunnelIds.SEQUENCE_PREFIX)
        || (id.startsWith(FunnelIds.STRING_PREFIX) && !id.equals(UTF_8_STRINGS));
  }
}
