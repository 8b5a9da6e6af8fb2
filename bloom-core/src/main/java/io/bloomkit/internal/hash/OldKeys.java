package io.bloomkit.internal.hash;

import io.bloomkit.Funnel;
import java.util.function.LongPredicate;

/**
 * Which of a funnel's keys release 1.0.0 hashed differently, and how to treat them in a filter
 * whose header says that it holds keys from then. Keys are always put under today's hash.
 */
public enum OldKeys {
  NONE,

  /**
   * Text that JDKs normalise differently. Its hash is {@linkplain Hashes#mark marked}, and a marked
   * hash is always "maybe", and never removed.
   */
  RARE_TEXT,

  /** Lists of lists, which have one second hash: 1.0.0 ignored where the inner lists end. */
  NESTED_LISTS;

  public static OldKeys of(Funnel<?> funnel) {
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
      default -> element.startsWith(FunnelIds.STRING_PREFIX) ? NONE : RARE_TEXT;
    };
  }

  /**
   * Whether the key may have had another hash. If only this one is known, the answer is "maybe".
   */
  public boolean affects(long hash) {
    return this != NONE && (this == NESTED_LISTS || Hashes.isMarked(hash));
  }

  /** Whether an affected key may be in the filter under another hash than today's. */
  public <T> boolean mayBeHeld(Funnel<T> funnel, T key, long hash, LongPredicate holds) {
    long second = secondHash(funnel, key, hash);
    return Hashes.isMarked(second) || (second != hash && holds.test(second));
  }

  /**
   * Removes a key that {@link #mayBeHeld}. Lowering the counters of the wrong hash would lose other
   * keys, so the key stays unless only its second hash is there.
   */
  public <T> boolean remove(
      Funnel<T> funnel, T key, long hash, LongPredicate holds, LongPredicate lowerCounters) {
    long second = secondHash(funnel, key, hash);
    return Hashes.isMarked(second) || holds.test(hash) || lowerCounters.test(second);
  }

  /** Refuses an intersection that would drop the keys which two filters hashed differently. */
  public void checkIntersection() {
    if (this == NESTED_LISTS) {
      throw new IllegalArgumentException(
          "Cannot intersect the filters. One has lists of lists from bloomkit 1.0.0, which hashed"
              + " them differently, so common keys would be lost. Build it again from its keys.");
    }
  }

  /** Is marked if the key has rare text, since the hash of 1.0.0 then depended on the JDK. */
  private <T> long secondHash(Funnel<T> funnel, T key, long hash) {
    if (this == RARE_TEXT) {
      return hash;
    }
    HashingSink joinedLists = new HashingSink();
    funnel.funnel(key, joinedLists);
    return joinedLists.hash();
  }
}
