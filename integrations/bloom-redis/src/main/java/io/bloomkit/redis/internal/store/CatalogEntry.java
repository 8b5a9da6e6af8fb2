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
 * @param epoch when a guard's entry was made or last started afresh, or {@link #NO_EPOCH}
 * @param staleKeys a guard's deletes that left their key counted
 * @param suspension why and when a guard was last suspended, unless it has been rebuilt since
 * @param bypassed when a guard was suspended for a row that it lacked, or 0 if not lately
 * @param built when the rebuild of a guard's filter began, a colon, and when it ended
 * @param expires when a filter expires, or 0
 * @param firstDeadline by when the most overdue of a guard's clients must call again, or 0
 */
public record CatalogEntry(
    boolean done,
    long now,
    @Nullable FilterType type,
    @Nullable Generation serving,
    boolean switching,
    @Nullable Generation previous,
    @Nullable Generation next,
    boolean accepting,
    @Nullable Generation abandoned,
    long epoch,
    long staleKeys,
    @Nullable String suspension,
    long bypassed,
    @Nullable String built,
    long expires,
    long firstDeadline) {

  public static final long NO_EPOCH = 0;

  private static final String FORMAT = "1";

  /** Reads the reply of catalog.lua. */
  static CatalogEntry decode(List<?> reply, FilterName name) {
    String format = text(reply.get(2));
    if (format != null && !format.equals(FORMAT)) {
      throw new SharedFilterException(
          name + " has storage format " + format + ", which needs a newer bloomkit.", null);
    }
    String type = text(reply.get(3));
    return new CatalogEntry(
        (Long) reply.get(0) == 1,
        (Long) reply.get(1),
        type == null ? null : FilterType.decode(type),
        generation(reply.get(4), name),
        reply.get(5) != null,
        generation(reply.get(5), name),
        generation(reply.get(6), name),
        reply.get(7) != null,
        generation(reply.get(8), name),
        number(reply.get(9)),
        number(reply.get(10)),
        text(reply.get(11)),
        number(reply.get(12)),
        text(reply.get(13)),
        number(reply.get(14)),
        number(reply.get(15)));
  }

  boolean isOfGuard() {
    return type != null && type.isGuard();
  }

  boolean isTidy() {
    return !switching && abandoned == null;
  }

  private static @Nullable String text(@Nullable Object field) {
    return field instanceof byte[] bytes ? new String(bytes, UTF_8) : null;
  }

  private static long number(@Nullable Object field) {
    String text = text(field);
    return text == null ? 0 : Long.parseLong(text);
  }

  private static @Nullable Generation generation(@Nullable Object field, FilterName name) {
    return field instanceof byte[] bytes && bytes.length > 0
        ? Generation.decode(bytes, name)
        : null;
  }
}
