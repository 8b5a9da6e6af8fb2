package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpiryTest extends ServerFixture {
  private static final Instant FAR_AHEAD = Instant.parse("2200-01-01T00:00:00Z");

  private static void assertAllKeysExpireAt(Instant when, List<Server> servers) {
    assertEquals(
        List.of(when.toEpochMilli()),
        servers.stream()
            .flatMap(
                node ->
                    node.keys("*{e*").stream()
                        .map(key -> node.admin(jedis -> jedis.pexpireTime(key))))
            .distinct()
            .toList());
  }

  static void assertExpiresAsAWhole(RedisFilters one, RedisFilters two, List<Server> servers)
      throws Exception {
    SharedBloomFilter<Long> filter = fill(one.create("e", longFunnel(), SHARDED, 0.01), 100);
    two.expireAt("e", FAR_AHEAD);
    assertAllKeysExpireAt(FAR_AHEAD, servers);
    Instant later = FAR_AHEAD.plusSeconds(60);
    filter.rebuild(
        SHARDED / 2,
        keys -> {
          assertAllKeysExpireAt(FAR_AHEAD, servers);
          two.expireAt("e", later);
          assertAllKeysExpireAt(later, servers);
        });
    assertAllKeysExpireAt(later, servers);
    two.replace("e", longFunnel(), fill(BloomFilter.create(longFunnel(), 2 * SHARDED, 0.01), 100));
    assertAllKeysExpireAt(later, servers);
    assertHolds(filter, 100);

    two.expireAt("e", Instant.now().plusMillis(200));
    Server.await(
        "the expiry", () -> servers.stream().allMatch(node -> node.keys("*{e*").isEmpty()));
    assertError(FilterLostException.class, "has expired", () -> filter.mightContain(1L));
    assertTrue(two.create("e", longFunnel(), 10, 0.01).put(1L));
    assertError(FilterLostException.class, "has expired", () -> filter.put(1L));
    assertAllKeysExpireAt(Instant.ofEpochMilli(-1), servers);
  }

  @Test
  void allKeysGoAtOnceAlsoAfterARebuild() throws Exception {
    assertExpiresAsAWhole(redis, other, List.of(server));
  }

  @Test
  void timeInThePastDeletesTheFilterEvenForATolerantClient() {
    BloomFilter<Long> filter =
        redis.toleratingLostWrites().create("e", longFunnel(), SHARDED, 0.01);
    other.expireAt("e", Instant.now().minusSeconds(1));
    assertError(FilterLostException.class, "has expired", () -> filter.put(1L));
    assertEquals(List.of(), server.keys("*"));
  }

  @Test
  void refilledShardsAndARestoredEntryKeepTheTime() {
    BloomFilter<Long> filter =
        redis.toleratingLostWrites().create("e", longFunnel(), SHARDED, 0.01);
    other.expireAt("e", FAR_AHEAD);
    server.delete("bloomkit:{e}:catalog");
    server.delete("bloomkit:{e:1}:live");
    assertHolds(fill(filter, 100), 100);
    assertAllKeysExpireAt(FAR_AHEAD, List.of(server));
  }

  @Test
  void guardsMissingFiltersAndAbsurdTimesAreRefused() {
    assertThrows(FilterLostException.class, () -> redis.expireAt("e", FAR_AHEAD));
    assertThrows(IllegalArgumentException.class, () -> redis.expireAt("e", Instant.MAX));
    var guard = redis.<Long>cacheGuard("g", longFunnel(), 10, 1e-9);
    guard.rebuild(keys -> {});
    assertError(IllegalArgumentException.class, "guard", () -> redis.expireAt("g", Instant.now()));
    assertFalse(guard.mightExist(1L));
  }
}
