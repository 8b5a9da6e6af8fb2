package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.testing.Stored;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class FailureTest extends ServerFixture {
  private static final int KEYS = 500;

  private SharedCountingFilter<Long> filled(RedisFilters client) {
    return fill(client.createCounting("f", longFunnel(), SHARDED, 0.01), KEYS);
  }

  static void assertEveryCallThrows(
      Class<? extends Exception> type, SharedCountingFilter<Long> filter) {
    List.<Executable>of(
            () -> filter.mightContain(1L),
            () -> filter.put(1L),
            () -> filter.remove(1L),
            () -> assertHolds(filter, KEYS),
            () -> fill(filter, KEYS),
            filter::expectedFpp,
            filter::sizeInBytes,
            filter::download,
            () -> Stored.bytes(filter))
        .forEach(call -> assertEquals(type, assertThrows(type, call).getClass()));
  }

  /** Returns the number of keys that got an error, having checked that none got a "no". */
  static int countLost(BloomFilter<Long> filter, int keys) {
    int lost = 0;
    for (long key = 0; key < keys; key++) {
      try {
        assertTrue(filter.mightContain(key));
      } catch (SharedFilterException e) {
        lost++;
      }
    }
    return lost;
  }

  @Test
  void flushIsAnErrorAndNoWriteHidesIt() {
    SharedCountingFilter<Long> counting = filled(redis);
    BloomFilter<Long> standard = fill(redis.create("g", longFunnel(), KEYS, 0.01), KEYS);
    server.admin(Jedis::flushAll);
    assertEveryCallThrows(FilterLostException.class, counting);
    assertThrows(FilterLostException.class, () -> standard.put(1L));
    assertThrows(FilterLostException.class, standard::expectedFpp);
    assertEquals(KEYS, countLost(standard, KEYS));
    assertEquals(List.of(), server.keys("*"));
  }

  @Test
  void emptyFilterUnderTheOldNameIsAnErrorUntilItIsFilled() {
    SharedCountingFilter<Long> filter = filled(redis);
    server.admin(Jedis::flushAll);
    other.createCounting("f", longFunnel(), SHARDED, 0.01);
    assertEveryCallThrows(FilterLostException.class, filter);
    other.replace("f", longFunnel(), fill(CountingBloomFilter.create(longFunnel(), 9, 0.1), KEYS));
    assertHolds(filter, KEYS);
  }

  @Test
  void evictionIsAnErrorForTheKeysOfEvictedShards() {
    SharedCountingFilter<Long> filter = filled(redis);
    server.admin(jedis -> jedis.configSet("maxmemory-policy", "allkeys-random"));
    server.admin(jedis -> jedis.configSet("maxmemory", "" + filter.sizeInBytes() * 3 / 4));
    assertFalse(server.admin(jedis -> jedis.info("stats")).contains("evicted_keys:0"));
    int lost = countLost(filter, KEYS);
    assertTrue(lost > 0 && lost < KEYS, lost + " lost");
    assertThrows(FilterLostException.class, () -> assertHolds(filter, KEYS));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tolerantClientGoesOnAfterAnEvictionAndAStrictOneDoesNot(boolean withTheEntry) {
    SharedCountingFilter<Long> strict = filled(redis);
    SharedCountingFilter<Long> tolerant =
        other.toleratingLostWrites().openCounting("f", longFunnel());
    server.delete("bloomkit:{f:1}:live");
    if (withTheEntry) {
      server.delete("bloomkit:{f}:catalog");
    }
    int lost = countLost(strict, KEYS);
    assertTrue(lost > 0);
    assertEquals(KEYS - lost, LongStream.range(0, KEYS).filter(tolerant::mightContain).count());
    assertEquals(lost, countLost(strict, KEYS));
    assertHolds(fill(tolerant, KEYS), KEYS);
    assertHolds(other.toleratingLostWrites().openCounting("f", longFunnel()), KEYS);
  }

  @Test
  void tolerantCreateStartsAfreshOverShardsWithoutTheirEntry() {
    SharedCountingFilter<Long> earlier = filled(redis.toleratingLostWrites());
    server.delete("bloomkit:{f}:catalog");
    assertHolds(filled(other.toleratingLostWrites()), KEYS);
    assertHolds(earlier, KEYS);
    assertEquals(KEYS, countLost(other.openCounting("f", longFunnel()), KEYS));
  }

  @Test
  void shardsWithoutTheirEntryAreNotCreatedOver() {
    SharedCountingFilter<Long> filter = filled(redis);
    server.delete("bloomkit:{f}:catalog");
    assertError(FilterLostException.class, "lost a part", () -> filled(other));
    assertHolds(filter, KEYS);
    assertTrue(other.drop("f"));
    assertEquals(List.of(), server.keys("*"));
  }

  @Test
  void shardsBeyondASmallerFilterAreNotCreatedOver() {
    filled(redis);
    server.delete("bloomkit:{f}:catalog");
    server.delete("bloomkit:{f:0}:live");
    assertError(
        FilterLostException.class,
        "lost a part",
        () -> other.createCounting("f", longFunnel(), 9, 0.1));
  }

  @Test
  void replacementRetiresAStrayShardBeyondAnyGap() {
    BloomFilter<Long> filter = redis.create("f", longFunnel(), 150_000_000, 0.01);
    String last = "bloomkit:{f:" + (server.keys("*:live").size() - 1) + "}:live";
    server.keys("*").stream().filter(key -> !key.equals(last)).forEach(server::delete);
    other.replace("f", longFunnel(), fill(StandardBloomFilter.create(longFunnel(), 9, 0.1), KEYS));
    assertEquals(List.of(), server.keys(last));
    assertHolds(filter, KEYS);
  }

  @Test
  void fullServerRefusesWritesAndStillAnswersAndDrops() {
    SharedCountingFilter<Long> filter = filled(redis);
    server.admin(jedis -> jedis.configSet("maxmemory", "1"));
    assertError(SharedFilterException.class, "OOM", () -> filter.put(-1L));
    assertHolds(other.openCounting("f", longFunnel()), KEYS);
    assertHolds(filter.download(), KEYS);
    assertTrue(redis.drop("f"));
    assertEquals(List.of(), server.keys("*"));
  }

  @Test
  void filterThatDoesNotFitLeavesNothingBehind() {
    server.admin(jedis -> jedis.configSet("maxmemory", "5mb"));
    assertError(SharedFilterException.class, "OOM", () -> filled(redis));
    assertEquals(List.of(), server.keys("*"));
  }

  @Test
  void killedServerIsAnErrorAndSoIsItsEmptyRestart() throws Exception {
    SharedCountingFilter<Long> filter = filled(redis);
    server.kill();
    assertEveryCallThrows(SharedFilterException.class, filter);
    server.start();
    assertEveryCallThrows(FilterLostException.class, filter);
  }

  @Test
  void updateWhoseReplyIsLostIsAppliedOnce() {
    CountingBloomFilter<Long> local = CountingBloomFilter.create(longFunnel(), 100, 0.01);
    SharedCountingFilter<Long> watched = redis.createCounting("f", longFunnel(), 100, 0.01);
    try (Wiretap tap = new Wiretap(server, Server.PATIENCE)) {
      SharedCountingFilter<Long> filter = tap.client.openCounting("f", longFunnel());
      List.of(local, watched).forEach(each -> each.putEach(List.of(1L, 1L)));
      tap.loseNextScriptsReply();
      assertThrows(SharedFilterException.class, () -> filter.put(2L));
      tap.loseNextScriptsReply();
      assertThrows(SharedFilterException.class, () -> filter.remove(1L));
      assertTrue(local.put(2L) && local.remove(1L));
      assertArrayEquals(Stored.bytes(local), Stored.bytes(filter));
    }
  }
}
