package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnels;
import io.bloomkit.Shape;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.redis.internal.wire.Timing;
import io.bloomkit.testing.Stored;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

class ReplaceTest extends ServerFixture {
  private static final int KEYS = 300;
  private static final Timing SHORT_LEASE =
      new Timing(Server.PATIENCE, Duration.ofSeconds(2), Duration.ofMillis(25), Duration.ZERO);

  private static StandardBloomFilter<Long> local(long capacity) {
    return fill(StandardBloomFilter.create(longFunnel(), capacity, 0.01), KEYS);
  }

  /** A source that stops halfway through its bytes to run something. */
  @SuppressWarnings("unchecked")
  private static BloomView<Long> pausing(BloomView<Long> source, Executable pause) {
    byte[] bytes = Stored.bytes(source);
    return (BloomView<Long>)
        Proxy.newProxyInstance(
            BloomView.class.getClassLoader(),
            new Class<?>[] {BloomView.class},
            (proxy, method, args) -> {
              if (!method.getName().equals("writeTo")) {
                return method.invoke(source, args);
              }
              int half = bytes.length / 2;
              ((OutputStream) args[0]).write(bytes, 0, half);
              pause.execute();
              ((OutputStream) args[0]).write(bytes, half, bytes.length - half);
              return null;
            });
  }

  @Test
  void uploadAndDownloadKeepEveryByteAndAnswer(@TempDir Path folder) throws IOException {
    for (double fpp : new double[] {0.01, 1e-6}) {
      for (int capacity : new int[] {1, SHARDED}) {
        var standard = fill(StandardBloomFilter.create(longFunnel(), capacity, fpp), 10_000);
        var counting = fill(CountingBloomFilter.create(longFunnel(), capacity, fpp, 5), 10_000);
        standard.saveTo(folder.resolve("file"));
        redis.replace("s", longFunnel(), FilterFiles.map(folder.resolve("file"), longFunnel()));
        redis.replace("c", longFunnel(), counting);
        SharedBloomFilter<Long> s = other.open("s", longFunnel());
        SharedCountingFilter<Long> c = other.openCounting("c", longFunnel());
        assertArrayEquals(Stored.bytes(standard), Stored.bytes(s.download()));
        assertArrayEquals(Stored.bytes(counting), Stored.bytes(c.download()));
        assertHolds(s, 10_000);
        assertHolds(c, 10_000);
      }
    }
  }

  @Test
  void readersNeverSeeAHalfFilledFilter() throws Exception {
    assertReplacementsHideNoKey(redis, other);
    redis.replace("f", longFunnel(), local(KEYS));
    assertEquals(List.of("bloomkit:{f:0}:live", "bloomkit:{f}:catalog"), server.keys("*"));
  }

  static void assertReplacementsHideNoKey(RedisFilters writer, RedisFilters reader)
      throws Exception {
    List<BloomView<Long>> versions = List.of(local(SHARDED), local(KEYS), local(2 * SHARDED));
    writer.replace("f", longFunnel(), versions.get(0));
    AtomicBoolean done = new AtomicBoolean();
    Threads.race(
        3,
        thread -> {
          SharedBloomFilter<Long> filter = reader.open("f", longFunnel());
          try {
            for (int round = 0; !done.get() && (thread > 0 || round < 30); round++) {
              switch (thread) {
                case 0 -> writer.replace("f", longFunnel(), versions.get(round % 3));
                case 1 -> assertHolds(filter, KEYS);
                default -> assertHolds(filter.download(), KEYS);
              }
            }
          } finally {
            done.set(true);
          }
        });
  }

  @Test
  void removesOfKeysThatTheNewContentsLackLoseNoOtherKey() {
    List<Long> deleted = LongStream.range(-KEYS, 0).boxed().toList();
    SharedCountingFilter<Long> writer = redis.createCounting("f", longFunnel(), KEYS, 0.3);
    writer.putEach(deleted);
    other.replace(
        "f", longFunnel(), fill(CountingBloomFilter.create(longFunnel(), KEYS, 0.3), KEYS));
    assertTrue(deleted.stream().allMatch(writer::remove));
    assertEquals(KEYS, writer.removeEach(deleted));
    assertHolds(writer, KEYS);
    SharedCountingFilter<Long> reopened = redis.openCounting("f", longFunnel());
    assertEquals(KEYS, reopened.removeLongs(LongStream.range(0, KEYS).toArray(), 0, KEYS));
    assertEquals(0, writer.expectedFpp());
  }

  @Test
  void everyPutOfACountingFilterDuringAnUploadKeepsItsOwnCount() {
    SharedCountingFilter<Long> filter = redis.createCounting("f", longFunnel(), 100, 1e-9);
    var empty = CountingBloomFilter.<Long>create(longFunnel(), SHARDED, 0.01);
    other.replace("f", longFunnel(), pausing(empty, () -> filter.putEach(List.of(1L, 1L))));
    assertEquals(2, redis.openCounting("f", longFunnel()).removeEach(List.of(1L, 1L, 1L)));
  }

  @Test
  void oldContentsServeUntilTheNewAreWhole() {
    BloomFilter<Long> filter = redis.create("f", longFunnel(), 10, 0.01);
    Executable meanwhile =
        () -> {
          assertTrue(filter.put(-1L));
          assertFalse(filter.mightContain(1L));
          assertError(
              IllegalStateException.class,
              "already being built",
              () -> redis.replace("f", longFunnel(), local(KEYS)));
        };
    other.replace("f", longFunnel(), pausing(local(SHARDED), meanwhile));
    StandardBloomFilter<Long> expected = local(SHARDED);
    expected.put(-1L);
    assertArrayEquals(Stored.bytes(expected), Stored.bytes(filter));
  }

  @Test
  void uploadThatFailsOrLosesAShardChangesNothing() {
    BloomFilter<Long> filter = fill(redis.create("f", longFunnel(), KEYS, 0.01), KEYS);
    List<String> before = server.keys("*");
    Executable unreadable =
        () -> {
          throw new IOException("disk");
        };
    assertThrows(
        UncheckedIOException.class,
        () -> other.replace("f", longFunnel(), pausing(local(SHARDED), unreadable)));
    for (int shard : new int[] {0, 4}) {
      Executable evict = () -> server.delete(server.keys("*{f:" + shard + "}:[^lj]*").get(0));
      assertError(
          FilterLostException.class,
          "did not get its new contents",
          () -> other.replace("f", longFunnel(), pausing(local(SHARDED), evict)));
    }
    assertEquals(before, server.keys("*"));
    assertArrayEquals(Stored.bytes(local(KEYS)), Stored.bytes(filter));
  }

  @Test
  void buildOfADeadClientIsClearedAwayAfterItsLease() throws Exception {
    redis.create("f", longFunnel(), KEYS, 0.01);
    List<String> before = server.keys("*");
    RedisFilters dying = server.connect(SHORT_LEASE);
    assertThrows(
        RuntimeException.class,
        () -> dying.replace("f", longFunnel(), pausing(local(SHARDED), dying::close)));
    assertTrue(server.keys("*").size() > before.size());
    Server.await(
        "the lease to end",
        () -> !redis.open("f", longFunnel()).mightContain(1L) && before.equals(server.keys("*")));
    redis.replace("f", longFunnel(), local(KEYS));
  }

  @Test
  void slowUploadKeepsItsLease() {
    try (RedisFilters slow = server.connect(SHORT_LEASE)) {
      Executable outlastLease = () -> server.awaitDeadlines("bloomkit:{f}:catalog", "lease");
      slow.replace("f", longFunnel(), pausing(local(SHARDED), outlastLease));
    }
    assertHolds(redis.open("f", longFunnel()), KEYS);
  }

  @Test
  void switchThatItsClientLeftHalfDoneIsCompletedByAnyOther() {
    BloomFilter<Long> filter = redis.create("f", longFunnel(), SHARDED, 0.01);
    // The server stops this upload between its commit and its first rename.
    server.admin(jedis -> jedis.aclSetUser("default", "-rename"));
    assertThrows(
        SharedFilterException.class, () -> other.replace("f", longFunnel(), local(SHARDED)));
    server.admin(jedis -> jedis.aclSetUser("default", "+rename"));
    assertTrue(server.admin(jedis -> jedis.hkeys("bloomkit:{f}:catalog")).contains("previous"));
    other.open("f", longFunnel()).put(-1L);
    assertTrue(filter.mightContain(-1L));
    assertHolds(filter, KEYS);
  }

  @Test
  void saveThatAReplacementOvertakesIsAnError() {
    BloomFilter<Long> filter = redis.create("f", longFunnel(), SHARDED, 0.01);
    OutputStream overtaken =
        new OutputStream() {
          private boolean replaced;

          @Override
          public void write(int value) {
            if (!replaced) {
              replaced = true;
              other.replace("f", longFunnel(), local(SHARDED));
            }
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            write(0);
          }
        };
    assertError(IOException.class, "was replaced", () -> filter.writeTo(overtaken));
  }

  @Test
  void filtersThatCannotBeSharedAreRefused() {
    redis.create("f", longFunnel(), KEYS, 0.01);
    Class<IllegalArgumentException> refused = IllegalArgumentException.class;
    var classic = StandardBloomFilter.<Long>create(longFunnel(), Shape.classic(100, 0.01));
    var counting = CountingBloomFilter.<Long>create(longFunnel(), 100, 0.01);
    var named = Funnels.named("id", longFunnel());
    assertError(refused, "Shape.of", () -> redis.replace("g", longFunnel(), classic));
    assertError(refused, "snapshot", () -> redis.replace("g", longFunnel(), counting.snapshot()));
    assertError(refused, "holds long keys", () -> redis.replace("g", named, local(KEYS)));
    assertError(refused, "drop it first", () -> redis.replace("f", longFunnel(), counting));
    assertEquals(2, (long) server.admin(Jedis::dbSize));
  }
}
