package io.bloomkit.spring;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of all {@link Guarded} methods.
 *
 * @param enabled Whether to guard the repository methods that are marked as guarded.
 * @param fpp Share of the look-ups for missing rows that a full filter lets through.
 * @param checksPerSecond Number of ruled-out look-ups a second that go to the database all the
 *     same. With 0, a guard trusts its filter.
 * @param rebuildInterval Age at which a filter is replaced. By default it is ten minutes, or twenty
 *     times as long as a scan takes.
 * @param store Where the filters live. By default that is Redis if bloom-redis is present.
 */
@ConfigurationProperties("bloomkit.guard")
record GuardProperties(
    @DefaultValue("true") boolean enabled,
    @DefaultValue("0.01") double fpp,
    @DefaultValue("100") int checksPerSecond,
    @Nullable Duration rebuildInterval,
    @Nullable Store store) {
  enum Store {
    LOCAL,
    REDIS
  }
}
