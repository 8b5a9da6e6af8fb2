package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.redis.internal.wire.Timing;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;

/** Rebuilding a filter while it is in use. */
class RebuildTest extends ServerFixture {
  private static final double EXACT = 1e-12;

  private SharedBloomFilter<Long> create(RedisFilters client) {
    return client.create("f", longFunnel(), 100, EXACT);
  }

  @Test
  void rebuildHasTheScanAndThePutsMeanwhileAndTheSameCreateStillOpensIt() {
    SharedBloomFilter<Long> writer = create(other);
    writer.put(-1L);
    create(redis)
        .rebuild(
            200_000,
            keys -> {
              keys.accept(-2L);
              assertHolds(fill(writer, 20_000), 20_000);
            });
    SharedBloomFilter<Long> reopened = create(redis);
    assertHolds(reopened, 20_000);
    assertTrue(reopened.mightContain(-2L) && !writer.mightContain(-1L));
    assertFalse(writer.isOverCapacity());
    assertEquals(List.of(), server.keys("*journal"));
    Class<IllegalArgumentException> refused = IllegalArgumentException.class;
    assertError(refused, "expectedKeys", () -> redis.create("f", longFunnel(), 200_001, EXACT));
    assertError(refused, "differs", () -> redis.create("f", longFunnel(), 100, EXACT / 10));
  }

  @Test
  void racingPutsHaveOneWinnerAndAreKeptThroughRebuilds() throws Exception {
    assertRebuildsKeepEveryPutAndWinner(redis, other);
  }

  /** Two writers put the same keys, one singly and one in batches. */
  static void assertRebuildsKeepEveryPutAndWinner(RedisFilters one, RedisFilters two)
      throws Exception {
    Set<Long> source = ConcurrentHashMap.newKeySet();
    Set<Long> won = ConcurrentHashMap.newKeySet();
    AtomicLong front = new AtomicLong();
    AtomicBoolean done = new AtomicBoolean();
    Threads.race(
        3,
        thread -> {
          SharedBloomFilter<Long> filter =
              (thread == 0 ? one : two).create("f", longFunnel(), 200_000, EXACT);
          try {
            for (int round = 0; !done.get() && (thread < 2 || round < 6); round++) {
              if (thread == 2) {
                // The source holds only keys whose put has returned, so the scan misses the latest.
                filter.rebuild(200_000 + 100_000L * (round % 3), source::forEach);
                continue;
              }
              long first = thread == 0 ? front.getAndIncrement() : front.get();
              List<Long> keys = LongStream.range(first, first + 1 + 3L * thread).boxed().toList();
              boolean[] fresh = new boolean[keys.size()];
              filter.putEach(keys, fresh);
              source.addAll(keys);
              for (int i = 0; i < fresh.length; i++) {
                assertTrue(!fresh[i] || won.add(keys.get(i)), "a second winner");
              }
              assertTrue(filter.mightContain(first));
            }
          } finally {
            done.set(true);
          }
        });
    assertEquals(source.size(), won.size(), "keys without a winner");
    assertHolds(one.open("f", longFunnel()), source.size());
  }

  @Test
  void writersThatOutrunTheCopyingLoseNothing() {
    SharedBloomFilter<Long> writer = redis.create("f", longFunnel(), 100, 0.01);
    AtomicBoolean scanned = new AtomicBoolean();
    AtomicLong written = new AtomicLong();
    IntConsumer write =
        count -> writer.putEach(Rates.keys(KeyShape.SEQUENTIAL, written.getAndAdd(count), count));
    Consumer<Connection> outrun =
        unused -> {
          if (scanned.get() && written.get() < 240_000 && !isSealed()) {
            write.accept(10_000);
          }
        };
    try (RedisFilters builder = server.connect(Server.QUICK, Server.PATIENCE, outrun)) {
      builder
          .<Long>open("f", longFunnel())
          .rebuild(
              1_000_000,
              keys -> {
                write.accept(80_000);
                scanned.set(true);
              });
    }
    assertHolds(writer, written.intValue());
  }

  @Test
  void failedScanAndLostJournalChangeNothing() {
    SharedBloomFilter<Long> filter = create(redis);
    List<String> before = server.keys("*");
    assertThrows(
        IOException.class,
        () ->
            filter.rebuild(
                1000,
                keys -> {
                  filter.put(0L);
                  throw new IOException("disk");
                }));
    assertError(
        FilterLostException.class,
        "did not get its new contents",
        () ->
            filter.rebuild(
                1000,
                keys -> {
                  filter.put(1L);
                  server.delete("bloomkit:{f:0}:journal");
                  filter.put(2L);
                }));
    assertHolds(filter, 3);
    assertEquals(before, server.keys("*"));
  }

  @Test
  void putsGoOnWhenABuilderDiesJustBeforeItsCommit() throws Exception {
    BloomFilter<Long> filter = create(redis);
    List<String> before = server.keys("*");
    Timing timing =
        new Timing(Server.PATIENCE, Duration.ofSeconds(2), Duration.ofMillis(25), Duration.ZERO);
    AtomicBoolean dead = new AtomicBoolean();
    try (RedisFilters dying =
        server.connect(
            timing,
            Server.PATIENCE,
            connection -> {
              if (dead.get() || isSealed()) {
                dead.set(true);
                connection.close();
                throw new SharedFilterException("died", null);
              }
            })) {
      assertError(
          SharedFilterException.class,
          "died",
          () -> dying.replace("f", longFunnel(), StandardBloomFilter.create(longFunnel(), 9, 0.1)));
      assertFalse(filter.mightContain(1L));
      assertTrue(filter.put(1L));
    }
    assertEquals(before, server.keys("*"));
  }

  private boolean isSealed() {
    byte[] marker = server.admin(jedis -> jedis.getrange(bytes("bloomkit:{f:0}:live"), 0, 7));
    byte[] record =
        server.admin(jedis -> jedis.hget(bytes("bloomkit:{f}:catalog"), bytes("serving")));
    return (marker[7] ^ record[7]) == 2;
  }

  @Test
  void lostFilterCanBeRebuilt() {
    SharedBloomFilter<Long> filter = create(redis);
    BloomFilter<Long> reader = create(other);
    server.admin(Jedis::flushAll);
    filter.rebuild(100, List.of(0L)::forEach);
    assertHolds(reader, 1);
  }

  @Test
  void scanThatDeliversAfterItReturnedLeavesAnErrorAndNoWrongAnswer() {
    SharedBloomFilter<Long> filter = create(redis);
    AtomicReference<Consumer<Long>> late = new AtomicReference<>();
    filter.rebuild(100, late::set);
    assertError(IllegalStateException.class, "waits for its work", () -> late.get().accept(1L));
    assertThrows(FilterLostException.class, () -> filter.mightContain(1L));
  }
}
