package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

/**
 * Opens what release 1.0.0 left in a server: three filters and a guard, each with the keys 0 to
 * 499, and a failed insert of 777. "uploaded" was stamped under "appendonly yes". Each line of the
 * file is a key, a field or "-", and the value in hex. Never write that file anew.
 */
class ReleasedDataTest extends ServerFixture {
  private static final int KEYS = 500;
  private static final List<String> FILTERS = List.of("standard", "counting", "uploaded");

  /** With {@code asIfWrittenHere}, this server's run_id takes the place of the writer's. */
  private void load(boolean asIfWrittenHere) throws IOException {
    String text;
    try (InputStream in =
        new GZIPInputStream(getClass().getResourceAsStream("written-by-1.0.0.txt.gz"))) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    if (asIfWrittenHere) {
      String writer = text.split(":catalog run ", 2)[1].substring(0, 14);
      text = text.replace(writer, server.info("run_id").substring(0, 14));
    }
    for (String line : text.lines().toList()) {
      String[] parts = line.split(" ", -1);
      byte[] key = parts[0].getBytes(UTF_8);
      // The insert's deadline has long passed, so it gets one in the year 2286.
      byte[] value =
          parts[1].startsWith("insert:")
              ? "9999999999999".getBytes(UTF_8)
              : HexFormat.of().parseHex(parts[2]);
      server.admin(
          jedis ->
              parts[1].equals("-")
                  ? jedis.set(key, value)
                  : jedis.hset(key, parts[1].getBytes(UTF_8), value));
    }
  }

  private BloomFilter<Long> open(String name) {
    return switch (name) {
      case "standard" -> redis.create(name, longFunnel(), 500_000, 0.01);
      case "counting" -> redis.createCounting(name, longFunnel(), 1000, 1e-6, 7);
      default -> redis.open(name, longFunnel());
    };
  }

  private void assertFiltersAreWhole() {
    List<BloomFilter<Long>> expected =
        List.of(
            StandardBloomFilter.create(longFunnel(), 500_000, 0.01),
            CountingBloomFilter.create(longFunnel(), 1000, 1e-6, 7),
            StandardBloomFilter.create(longFunnel(), 1000, 0.001));
    for (int i = 0; i < FILTERS.size(); i++) {
      BloomFilter<Long> filter = open(FILTERS.get(i));
      assertHolds(filter, KEYS);
      assertTrue(filter.put((long) KEYS));
      assertArrayEquals(Stored.bytes(fill(expected.get(i), KEYS + 1)), Stored.bytes(filter));
    }
  }

  @Test
  void opensWholeOnTheServerThatTookIt() throws IOException {
    load(true);
    assertFiltersAreWhole();
    CacheGuard<Long> guard = redis.cacheGuard("guard", longFunnel(), 1000, 1e-9);
    assertTrue(LongStream.range(0, KEYS).allMatch(guard::mightExist));
    assertFalse(guard.mightExist(-1L) || guard.needsRebuild());
    guard.rebuild(keys -> {});
    assertTrue(guard.mightExist(777L) && !guard.mightExist(1L));
  }

  @Test
  void opensWholeOnAnotherServerOnceItIsAccepted() throws IOException {
    server.admin(jedis -> jedis.configSet("appendonly", "yes"));
    load(false);
    for (String name : FILTERS) {
      assertThrows(FilterLostException.class, () -> open(name).mightContain(1L));
      redis.acceptContents(name);
    }
    assertFiltersAreWhole();
    assertTrue(redis.cacheGuard("guard", longFunnel(), 1000, 1e-9).needsRebuild());
  }

  @Test
  void outlivesANewReplicaButNotAFailback() throws Exception {
    load(true);
    try (Server replica = new Server()) {
      replica.follow(server);
      assertHolds(open("standard"), KEYS);
      replica.admin(Jedis::replicaofNoOne);
      server.follow(replica);
      server.admin(Jedis::replicaofNoOne);
      assertThrows(FilterLostException.class, () -> open("standard").mightContain(1L));
    }
  }
}
