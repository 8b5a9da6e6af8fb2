package io.bloomkit.redis.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.redis.SharedFilterException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A filter's catalog entry just after an operation on it.
 *
 * @param done whether the operation took effect
 * @param now the server's clock, in milliseconds
 * @param type null if there is no entry
 * @param switching whether {@code previous} has yet to make way for {@code serving}
 * @param next the generation that is being built
 * @param accepting whether a guard's inserts must count their keys in {@code next}
 * @param abandoned a build whose shards have yet to be deleted
 * @param epoch when a guard's entry came into being, in microseconds, or {@link #NO_EPOCH}
 */
public record Entry(
    boolean done,
    long now,
    @Nullable FilterType type,
    @Nullable Generation serving,
    boolean switching,
    @Nullable Generation previous,
    @Nullable Generation next,
    boolean accepting,
    @Nullable Generation abandoned,
    long epoch) {

  public static final long NO_EPOCH = 0;

  private static final String FORMAT = "1";

  /** Reads the reply of catalog.lua. */
  static Entry decode(List<?> reply, FilterName name) {
    String format = text(reply.get(2));
    if (format != null && !format.equals(FORMAT)) {
      throw new SharedFilterException(
          name + " has storage format " + format + ", which needs a newer bloomkit.", null);
    }
    String type = text(reply.get(3));
    String epoch = text(reply.get(9));
    return new Entry(
        (Long) reply.get(0) == 1,
        (Long) reply.get(1),
        type == null ? null : FilterType.decode(type),
        generation(reply.get(4), name),
        reply.get(5) != null,
        generation(reply.get(5), name),
        generation(reply.get(6), name),
        reply.get(7) != null,
        generation(reply.get(8), name),
        epoch == null ? NO_EPOCH : Long.parseLong(epoch));
  }

  boolean isTidy() {
    return !switching && abandoned == null;
  }

  private static @Nullable String text(@Nullable Object field) {
    return field instanceof byte[] bytes ? new String(bytes, UTF_8) : null;
  }

  private static @Nullable Generation generation(@Nullable Object field, FilterName name) {
    return field instanceof byte[] bytes && bytes.length > 0
        ? Generation.decode(bytes, name)
        : null;
  }
}
