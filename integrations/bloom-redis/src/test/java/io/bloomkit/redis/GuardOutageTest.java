package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/** Outages under the default timing, with no checks to cover up a hidden row. */
class GuardOutageTest extends ServerFixture {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private final Set<Long> rows = ConcurrentHashMap.newKeySet();

  private static CacheGuard<Long> guard(RedisFilters client) {
    return client.<Long>cacheGuard("g", longFunnel(), 1000, 1e-9).checksPerSecond(0);
  }

  private void assertNoneIsRuledOut(CacheGuard<Long> guard, LongStream keys) {
    assertEquals(0, keys.filter(key -> !guard.mightExist(key)).count());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void insertsGoAheadAndAreNeverRuledOut(boolean frozen) throws Exception {
    try (Wiretap tap = new Wiretap(server, TIMEOUT);
        RedisFilters second = RedisFilters.connect(server.uri(), TIMEOUT)) {
      CacheGuard<Long> writer = guard(tap.client);
      CacheGuard<Long> reader = guard(second);
      writer.rebuild(rows::forEach);
      Server.await("the reader", () -> !reader.mightExist(-1L));
      server.admin(Jedis::save);
      if (frozen) {
        server.signal("STOP");
      } else {
        server.kill();
      }
      for (long key = 0; key < 1000; key++) {
        try (GuardTransaction<Long> writes = writer.begin()) {
          writes.inserted(key);
          rows.add(key);
          writes.committed();
        }
      }
      assertEquals(frozen ? 1 : 0, tap.timeoutsOfThisThread());

      // The reader must not depend on the writer being the first to reach Redis again.
      tap.setCutOff(true);
      if (frozen) {
        server.signal("CONT");
      } else {
        server.start();
      }
      assertNoneIsRuledOut(reader, LongStream.range(0, 1000));
      assertNoneIsRuledOut(guard(other), LongStream.range(0, 1000));
      tap.setCutOff(false);
      reader.start(rows::forEach);
      Server.await("the guard to repair itself", () -> !reader.mightExist(-1L));
      assertNoneIsRuledOut(reader, LongStream.range(0, 1000));
    }
  }

  @Test
  void restartWithManyRecentInsertsHidesNoLateCommit() throws Exception {
    try (RedisFilters first = RedisFilters.connect(server.uri(), TIMEOUT);
        RedisFilters second = RedisFilters.connect(server.uri(), TIMEOUT)) {
      CacheGuard<Long> writer = guard(first);
      CacheGuard<Long> reader = guard(second);
      for (long from = 1000; from < 501_000; from += 10_000) {
        try (GuardTransaction<Long> unreported = writer.begin()) {
          LongStream.range(from, from + 10_000).forEach(unreported::queueInsert);
          unreported.sendQueued();
        }
      }
      List<GuardTransaction<Long>> late = new ArrayList<>();
      for (long key = 0; key < 200; key++) {
        late.add(writer.begin());
        late.get((int) key).inserted(key);
      }
      server.crash();
      reader.rebuild(rows::forEach);
      LongStream.range(0, 200).forEach(rows::add);
      assertNoneIsRuledOut(reader, LongStream.range(0, 200));
      late.forEach(GuardTransaction::committed);
      reader.rebuild(rows::forEach);
      assertNoneIsRuledOut(reader, LongStream.of(0, 199, 1000, 500_999));
      assertTrue(server.admin(jedis -> jedis.hlen("bloomkit:{g}:catalog")) < 20, "a replay");
    }
  }
}
