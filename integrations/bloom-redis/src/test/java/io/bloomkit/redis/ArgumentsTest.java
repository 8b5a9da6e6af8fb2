package io.bloomkit.redis;

import static io.bloomkit.redis.ServerFixture.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.redis.internal.store.FilterName;
import io.bloomkit.redis.internal.wire.Providers;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What is refused before any connection is made. */
class ArgumentsTest {
  private static final Class<IllegalArgumentException> REFUSED = IllegalArgumentException.class;

  @Test
  void badAddressGetsTheRightFormAndKeepsItsPassword() {
    for (String address : List.of("localhost:1", "http://:secret@localhost:1", "redis:///0")) {
      String message =
          assertThrows(REFUSED, () -> RedisFilters.connect(URI.create(address))).getMessage();
      assertTrue(message.contains("host:port"), message);
      assertFalse(message.contains("secret"));
    }
  }

  @Test
  void hostMayHaveAnUnderscoreAndThePortMayBeLeftOut() {
    Map.of(
            "redis://redis_cache:6380", "redis_cache:6380",
            "rediss://app:p%40ss@redis_cache/2", "redis_cache:6379",
            "redis://:secret@[::1]:7/0?protocol=3", "[::1]:7")
        .forEach(
            (address, node) -> {
              // Nothing connects until a call is made.
              var pool = Providers.toServer(URI.create(address), Duration.ofSeconds(1), null);
              assertEquals("[" + node + "]", pool.getConnectionMap().keySet().toString());
              RedisFilters.over(pool).close();
            });
  }

  @Test
  void endlessTimeoutAndEmptyClusterAreRefused() {
    URI address = URI.create("redis://localhost:1");
    assertError(REFUSED, "timeout", () -> RedisFilters.connect(address, Duration.ZERO));
    assertError(REFUSED, "seed nodes", () -> RedisFilters.connectToCluster(List.of()));
  }

  @Test
  void namesThatCannotBeKeysAreRefused() {
    assertError(REFUSED, "without { or }", () -> new FilterName("a{b}"));
    assertError(REFUSED, "well-formed", () -> new FilterName("a\ud800"));
    assertError(REFUSED, "length is 0", () -> new FilterName(""));
    assertError(REFUSED, "length is 1025", () -> new FilterName("x".repeat(1025)));
  }
}
