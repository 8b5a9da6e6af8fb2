package io.bloomkit;

import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.HashingSink;
import java.io.Serializable;

/**
 * Says which parts of an object make it the key that it is. {@link Funnels} has the common ones,
 * and a lambda serves for a record:
 *
 * <pre>{@code
 * Funnel<User> users =
 *     Funnels.named("user-1", (user, into) -> into.putLong(user.id()).putString(user.name(), UTF_8));
 * }</pre>
 *
 * <p>A funnel must be thread-safe, and must give equal keys the same fields in every run and on
 * every machine. Otherwise keys are lost.
 *
 * @param <T> the type of the keys
 */
@FunctionalInterface
public interface Funnel<T> extends Serializable {
  /** Puts the fields of {@code key} into the sink. */
  void funnel(T key, PrimitiveSink into);

  /**
   * Returns the key's 64-bit hash, which is all that a filter sees of it. It does not depend on the
   * filter, so one hash can probe many: see {@link BloomView}. An override must spread keys evenly
   * over all 64 bits.
   */
  default long hash(T key) {
    HashingSink sink = new HashingSink();
    funnel(key, sink);
    return sink.hash();
  }

  /**
   * Returns the identity that files record, so that opening one with another funnel is refused. All
   * unnamed custom funnels share one identity, so name yours with {@link Funnels#named}.
   */
  default String id() {
    return FunnelIds.UNNAMED;
  }
}
