package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.Funnels.textFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.redis.internal.wire.Providers;
import io.bloomkit.testing.ChildJvm;
import io.bloomkit.testing.Stored;
import io.bloomkit.testing.Threads;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class SharedFilterTest extends ServerFixture {
  private static final int RACED_KEYS = 5000;

  @Test
  void shardedFilterHasTheBytesOfALocalOne() {
    for (double fpp : new double[] {0.01, 1e-6}) {
      SharedBloomFilter<Long> shared =
          fill(redis.create("f" + fpp, longFunnel(), SHARDED, fpp, 7), 20_000);
      BloomFilter<Long> local =
          fill(StandardBloomFilter.create(longFunnel(), Shape.of(SHARDED, fpp), 7), 20_000);
      assertTrue(server.keys("*f" + fpp + ":*:live").size() > 1);
      assertArrayEquals(Stored.bytes(local), Stored.bytes(shared.download()));
      assertEquals(local.approximateElementCount(), shared.approximateElementCount());
      assertHolds(other.open("f" + fpp, longFunnel()), 20_000);
    }
  }

  @Test
  void filterPassesTheBitsOfOneRedisString() {
    SharedBloomFilter<Long> huge = redis.create("huge", longFunnel(), 430_000_000, 0.01);
    assertTrue(huge.sizeInBytes() * 8 > 1L << 32);
    assertHolds(fill(huge, 40_000), 40_000);
    List<String> shards = server.keys("*:live");
    boolean allUsed =
        server.admin(jedis -> shards.stream().allMatch(key -> jedis.bitcount(key, 8, -1) > 0));
    assertTrue(allUsed);
  }

  @Test
  void countersFollowALocalFilterThroughSaturation() {
    SharedCountingFilter<Long> shared = redis.createCounting("f", longFunnel(), 100, 0.01);
    CountingBloomFilter<Long> local = CountingBloomFilter.create(longFunnel(), 100, 0.01);
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 300; round++) {
      // Low keys come often enough to saturate, and many removes are of absent keys.
      long[] keys = random.longs(8, 0, 1L << random.nextInt(9)).toArray();
      List<Long> boxed = Arrays.stream(keys).boxed().toList();
      switch (random.nextInt(5)) {
        case 0 -> boxed.forEach(key -> assertEquals(local.put(key), shared.put(key)));
        case 1 -> List.of(local, shared).forEach(filter -> filter.putEach(boxed));
        case 2 -> assertEquals(local.removeLongs(keys, 1, 7), shared.removeLongs(keys, 1, 7));
        case 3 -> assertEquals(local.removeEach(boxed), shared.removeEach(boxed));
        default -> {
          assertEquals(local.remove(keys[0]), shared.remove(keys[0]));
          assertEquals(local.removeLong(keys[1]), shared.removeLong(keys[1]));
        }
      }
      assertArrayEquals(Stored.bytes(local), Stored.bytes(shared));
    }
    assertTrue(shared.download().saturatedCounters() > 0);
  }

  @Test
  void racingRemovesOfOnePutHaveOneWinner() throws Exception {
    fill(redis.createCounting("f", longFunnel(), 2000, 1e-9), 2000);
    AtomicInteger removed = new AtomicInteger();
    Threads.Lockstep lockstep = new Threads.Lockstep();
    Threads.race(
        2,
        thread -> {
          SharedCountingFilter<Long> filter = client(thread).openCounting("f", longFunnel());
          for (int key = 1000; key < 2000; key++) {
            lockstep.arrive(thread, key);
            removed.addAndGet(filter.removeLong(key) ? 1 : 0);
          }
        });
    assertEquals(1000, removed.get());
    assertArrayEquals(
        Stored.bytes(fill(CountingBloomFilter.create(longFunnel(), 2000, 1e-9), 1000)),
        Stored.bytes(redis.openCounting("f", longFunnel())));
  }

  private RedisFilters client(int thread) {
    return thread % 2 == 0 ? redis : other;
  }

  /** Prints 1 for each key that it wins, and 0 for the others. */
  static final class Racer {
    private Racer() {}

    public static void main(String[] args) throws Exception {
      URI uri = URI.create(System.getProperty("uri"));
      try (RedisFilters redis = RedisFilters.connect(uri, Duration.ofSeconds(30));
          Jedis barrier = new Jedis(uri, 30_000)) {
        BloomFilter<Long> filter = redis.create("raced", longFunnel(), RACED_KEYS, 1e-12);
        int side = Integer.getInteger("side");
        StringBuilder wins = new StringBuilder();
        for (int key = 0; key < RACED_KEYS; key++) {
          if (key % 10 == 0) {
            barrier.rpush("arrived" + side, "");
            barrier.blpop(30, "arrived" + (1 - side));
          }
          wins.append(filter.putLong(key) ? '1' : '0');
        }
        System.out.print("\n" + wins);
      }
    }
  }

  @Test
  void twoProcessesHaveOneWinnerForEachKey() throws Exception {
    String[] wins = new String[2];
    Threads.race(
        2,
        side -> {
          String output = ChildJvm.run(Racer.class, "-Duri=" + server.uri(), "-Dside=" + side);
          wins[side] = output.substring(output.lastIndexOf('\n') + 1);
        });
    for (int key = 0; key < RACED_KEYS; key++) {
      assertTrue(wins[0].charAt(key) != wins[1].charAt(key), "key " + key);
    }
    assertTrue(wins[0].contains("1") && wins[1].contains("1"), "the processes never met");
  }

  @Test
  void racingCreatesGiveOneFilter() throws Exception {
    for (int round = 0; round < 20; round++) {
      String name = "f" + round;
      Threads.race(
          4, thread -> client(thread).create(name, longFunnel(), SHARDED, 0.01).putLong(thread));
      assertHolds(redis.create(name, longFunnel(), SHARDED, 0.01), 4);
    }
  }

  @Test
  void anotherShapeFunnelOrVariantIsRefusedByName() {
    BloomFilter<Long> filter = fill(redis.create("f", longFunnel(), 100, 0.01), 100);
    Class<IllegalArgumentException> refused = IllegalArgumentException.class;
    assertError(refused, "expectedKeys differs", () -> other.create("f", longFunnel(), 99, 0.01));
    assertError(refused, "fpp differs", () -> other.create("f", longFunnel(), 100, 0.02));
    assertError(refused, "seed differs", () -> other.create("f", longFunnel(), 100, 0.01, 1));
    assertError(refused, "longFunnel()", () -> other.create("f", textFunnel(), 100, 0.01));
    assertError(refused, "longFunnel()", () -> other.open("f", textFunnel()));
    assertError(refused, "is a standard filter", () -> other.openCounting("f", longFunnel()));
    assertError(refused, "not a cache guard", () -> other.cacheGuard("f", longFunnel(), 9, 0.1));
    assertError(FilterLostException.class, "never created", () -> other.open("g", longFunnel()));
    assertHolds(filter, 100);
  }

  @Test
  void namesStayTextAndNeverMeet() {
    List<String> names = List.of("a", "a:0", "a*", "a b\r\n", "\"]] --", "größe", "a:0:live");
    names.forEach(name -> assertTrue(redis.create(name, textFunnel(), 10, 1e-9).put("key")));
    assertTrue(redis.drop("a*"));
    assertEquals(2 * (names.size() - 1), server.keys("*").size());
  }

  @Test
  void dropLeavesNothingAndFreesTheName() {
    BloomFilter<Long> filter = redis.create("f", longFunnel(), SHARDED, 0.01);
    assertTrue(other.drop("f"));
    assertFalse(other.drop("f"));
    assertEquals(List.of(), server.keys("*"));
    assertError(FilterLostException.class, "dropped", () -> filter.put(1L));
    assertTrue(other.createCounting("f", textFunnel(), 10, 0.1).put("key"));
    assertError(FilterLostException.class, "lacks the earlier", () -> filter.mightContain(1L));
  }

  @Test
  void singleCallIsOneCommandBesideTheCheckOfTheTerm() {
    SharedCountingFilter<Long> filter = redis.createCounting("f", longFunnel(), SHARDED, 1e-6);
    filter.put(2L);
    server.admin(Jedis::configResetStat);
    assertFalse(filter.mightContain(1L));
    assertTrue(stats().contains("cmdstat_bitfield_ro:calls=1,") && !stats().contains("eval"));
    assertTrue(filter.put(1L) && filter.remove(1L));
    assertTrue(stats().contains("cmdstat_evalsha:calls=2,"), this::stats);
  }

  @Test
  void batchThatReportsItsNewKeysTakesFewCommands() {
    BloomFilter<Long> filter = fill(redis.create("f", longFunnel(), SHARDED, 1e-6), 10);
    long[] keys = LongStream.range(0, 1000).map(i -> i % 500).toArray();
    boolean[] fresh = new boolean[keys.length];
    server.admin(Jedis::configResetStat);
    assertEquals(490, filter.putLongs(keys, 0, keys.length, fresh));
    IntStream.range(0, keys.length).forEach(i -> assertEquals(i >= 10 && i < 500, fresh[i]));
    assertTrue(stats().matches("(?s).*cmdstat_evalsha:calls=\\d\\d?,.*"), this::stats);
  }

  @Test
  void creatingOrDroppingASmallFilterTakesUnderAHundredCommands() {
    List<Runnable> calls =
        List.of(() -> redis.create("f", longFunnel(), 1000, 0.01), () -> other.drop("f"));
    for (Runnable call : calls) {
      server.admin(Jedis::configResetStat);
      call.run();
      // This counts the commands within scripts too.
      int commands = Integer.parseInt(server.info("total_commands_processed"));
      assertTrue(commands < 100, commands + " commands");
    }
  }

  @Test
  void documentedRightsAreEnough() {
    String rights =
        "on >secret ~bloomkit:* +@read +@write +@scripting +@connection +info +time +cluster|slots";
    server.admin(jedis -> jedis.aclSetUser("app", rights.split(" ", -1)));
    URI uri = URI.create("redis://app:secret@" + server.address() + "/1");
    try (RedisFilters app =
        new RedisFilters(() -> Providers.toServer(uri, Server.PATIENCE, null), Server.QUICK)) {
      SharedBloomFilter<Long> filter = app.create("f", longFunnel(), 100, 0.01);
      filter.rebuild(200, keys -> filter.put(0L));
      app.replace("f", longFunnel(), filter.download());
      assertEquals(1, filter.approximateElementCount());
      CacheGuard<Long> guard = app.cacheGuard("g", longFunnel(), 100, 1e-9);
      guard.insert(1L, () -> true);
      guard.rebuild(keys -> {});
      assertTrue(guard.mightExist(1L) && guard.stats().armed() && app.drop("f"));
    }
  }

  private String stats() {
    return server.admin(jedis -> jedis.info("commandstats"));
  }

  @Test
  void addressGivesPasswordAndDatabase() {
    server.admin(jedis -> jedis.aclSetUser("app", "on", ">p@ss", "~bloomkit:*", "+@all"));
    String host = "@" + server.address();
    try (RedisFilters right = RedisFilters.connect(URI.create("redis://app:p%40ss" + host + "/3"));
        RedisFilters wrong = RedisFilters.connect(URI.create("redis://app:other" + host))) {
      assertTrue(right.create("f", longFunnel(), 10, 0.01).put(1L));
      assertTrue(server.admin(jedis -> jedis.info("keyspace")).contains("db3:keys=2"));
      assertError(SharedFilterException.class, "WRONGPASS", () -> wrong.open("f", longFunnel()));
    }
  }

  @Test
  void singleServerIsNotTakenForACluster() {
    assertError(
        SharedFilterException.class,
        "cluster support disabled",
        () -> RedisFilters.connectToCluster(List.of(server.uri())));
  }

  @Test
  void closedClientSaysSo() {
    BloomFilter<Long> filter = redis.create("f", longFunnel(), 10, 0.01);
    redis.close();
    assertError(IllegalStateException.class, "closed", () -> filter.mightContain(1L));
  }
}
