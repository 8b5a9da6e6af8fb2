package io.bloomkit.redis;

import static io.bloomkit.redis.ServerFixture.assertError;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.redis.internal.store.FilterName;
import java.net.URI;
import java.time.Duration;
import java.util.List;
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
