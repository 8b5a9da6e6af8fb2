package io.bloomkit.internal.hash;

import io.bloomkit.Funnel;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a funnel's keys release 1.0.0 hashed differently. A filter that holds keys from that
 * release looks for these under their <i>former hashes</i> too, or answers "maybe" if it is given
 * only the present hash. Keys are always put under the present hash.
 */
public enum HashChange {
  NONE,

  /** Text with characters that JDKs normalise differently: 1.0.0 used the JDK's tables. */
  RECENT_TEXT,

  /** Every key of a list of lists: 1.0.0 ignored where the inner lists end. */
  NESTED_LISTS;

  public static HashChange of(Funnel<?> funnel) {
    String id = FunnelIds.withoutNames(funnel);
    if (id.startsWith(FunnelIds.SEQUENCE_PREFIX + FunnelIds.SEQUENCE_PREFIX)) {
      return NESTED_LISTS;
    }
    // A custom funnel may call a text funnel.
    String element = id.replace(FunnelIds.SEQUENCE_PREFIX, "");
    return switch (element) {
      case FunnelIds.LONG,
          FunnelIds.INT,
          FunnelIds.BYTES,
          FunnelIds.CHARS,
          FunnelIds.UUID,
          FunnelIds.HEX,
          FunnelIds.COLUMN ->
          NONE;
      default -> element.startsWith(FunnelIds.STRING_PREFIX) ? NONE : RECENT_TEXT;
    };
  }

  /** Whether a key with this hash may have had another. */
  public boolean affects(long hash) {
    return this != NONE && (this == NESTED_LISTS || Hashes.isRecent(hash));
  }

  /**
   * Returns the other hashes that 1.0.0 gave an affected key, on any JDK, since a file does not say
   * which JDK wrote it. Gives null for a funnel with a {@code hash} method of its own.
   */
  public <T> long @Nullable [] formerHashes(Funnel<T> funnel, T key, long hash) {
    String id = FunnelIds.withoutNames(funnel);
    boolean caseless = id.equals(FunnelIds.CASELESS);
    IntStream versions = IntStream.rangeClosed(UnicodeData.JDK_17_VERSION, UnicodeData.VERSION);
    if ((caseless || id.equals(FunnelIds.TEXT)) && key instanceof CharSequence text) {
      return versions
          .mapToLong(unicode -> StringHashes.ofFormerText(text.toString(), caseless, unicode))
          .filter(former -> former != hash)
          .distinct()
          .toArray();
    }
    long ofFields = new HashingSink().hashOf(funnel, key);
    if (this == NESTED_LISTS && !Hashes.isRecent(ofFields)) {
      return ofFields == hash ? new long[0] : new long[] {ofFields};
    } else if (this == RECENT_TEXT && ofFields != hash) {
      return null;
    }
    return versions
        .mapToLong(unicode -> new HashingSink(unicode).hashOf(funnel, key))
        .filter(former -> former != hash)
        .distinct()
        .toArray();
  }
}
