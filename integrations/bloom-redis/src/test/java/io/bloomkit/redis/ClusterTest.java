package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.redis.ServerFixture.SHARDED;
import static io.bloomkit.redis.ServerFixture.assertError;
import static io.bloomkit.redis.ServerFixture.assertHolds;
import static io.bloomkit.redis.ServerFixture.fill;
import static io.bloomkit.redis.SharedGuardTest.passes;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.redis.internal.wire.Providers;
import io.bloomkit.testing.BloomFilterContract;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClusterResetType;
import redis.clients.jedis.util.JedisClusterCRC16;

@Tag("integration")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClusterTest {
  private static final int SLOTS = 16_384;
  private static final int KEYS = 2000;

  private final List<Server> nodes = new ArrayList<>();
  private RedisFilters redis;
  private RedisFilters other;

  @BeforeAll
  void formCluster() throws Exception {
    for (int i = 0; i < 3; i++) {
      String bus = Integer.toString(Server.freePort());
      Server node = Server.clusterNode(bus);
      int index = i;
      node.admin(
          jedis -> jedis.clusterAddSlotsRange(index * SLOTS / 3, (index + 1) * SLOTS / 3 - 1));
      node.admin(jedis -> jedis.clusterSetConfigEpoch(index + 1));
      nodes.forEach(old -> old.meet(node, bus));
      nodes.add(node);
    }
  }

  @BeforeEach
  void connect() throws Exception {
    for (Server node : nodes) {
      node.awaitCluster();
      node.admin(Jedis::flushAll);
    }
    redis = connect(nodes.get(0));
    other = connect(nodes.get(1));
  }

  private static RedisFilters connect(Server seed) {
    return new RedisFilters(
        Providers.toCluster(List.of(seed.uri()), Server.PATIENCE, null), Server.QUICK);
  }

  @AfterEach
  void disconnect() {
    redis.close();
    other.close();
  }

  @AfterAll
  void stop() throws IOException {
    for (Server node : nodes) {
      node.close();
    }
  }

  private SharedCountingFilter<Long> spreadFilter() {
    SharedCountingFilter<Long> filter = redis.createCounting("f", longFunnel(), SHARDED, 0.01);
    nodes.forEach(node -> assertFalse(node.keys("*:live").isEmpty()));
    return fill(filter, KEYS);
  }

  private static byte[] localBytes() {
    return Stored.bytes(fill(CountingBloomFilter.create(longFunnel(), SHARDED, 0.01), KEYS));
  }

  @Test
  void spreadFilterEqualsALocalOne() {
    SharedCountingFilter<Long> filter = spreadFilter();
    long[] extra = LongStream.range(-100, 0).toArray();
    LongStream.of(extra).forEach(key -> assertTrue(filter.putLong(key)));
    assertEquals(100, other.openCounting("f", longFunnel()).removeLongs(extra, 0, 100));
    assertArrayEquals(localBytes(), Stored.bytes(filter));
    BloomFilterContract.assertBatchLookupsAnswerAs(filter.download(), filter, 3, 1000);
    try (RedisFilters third =
        RedisFilters.connectToCluster(List.of(nodes.get(2).uri()), Server.PATIENCE)) {
      assertTrue(third.drop("f"));
    }
    nodes.forEach(node -> assertEquals(List.of(), node.keys("*")));
  }

  @Test
  void racingPutsHaveOneWinner() throws Exception {
    BloomFilter<Long> filter = redis.create("f", longFunnel(), 4 * SHARDED, 0.01);
    BloomFilterContract.assertRaceHolds(filter, KEYS, 0.01, true);
  }

  @Test
  void readersNeverSeeAHalfFilledFilter() throws Exception {
    ReplaceTest.assertReplacementsHideNoKey(redis, other);
  }

  @Test
  void rebuildsKeepEveryPutAndWinner() throws Exception {
    RebuildTest.assertRebuildsKeepEveryPutAndWinner(redis, other);
  }

  @Test
  void clientLeavesANodeThatWasRemoved() throws Exception {
    String bus = Integer.toString(Server.freePort());
    try (Server extra = Server.clusterNode(bus)) {
      String id = extra.admin(Jedis::clusterMyId);
      for (Server node : nodes) {
        node.meet(extra, bus);
        Server.await("the meeting", () -> node.admin(Jedis::clusterNodes).contains(id));
      }
      extra.awaitCluster();
      fill(redis.create("f", longFunnel(), KEYS, 0.01), KEYS);
      String key = "bloomkit:{f:0}:live";
      Server home = holderOf(key);
      migrate(key, home, extra, () -> {});
      try (RedisFilters client = connect(extra)) {
        BloomFilter<Long> filter = client.toleratingLostWrites().open("f", longFunnel());
        assertHolds(filter, KEYS);
        migrate(key, extra, home, () -> {});
        // As redis-cli --cluster del-node does.
        nodes.forEach(node -> node.admin(jedis -> jedis.clusterForget(id)));
        extra.admin(jedis -> jedis.clusterReset(ClusterResetType.SOFT));
        assertHolds(filter, KEYS);
      }
    }
  }

  @Test
  void allKeysOfAFilterExpireAtOnce() throws Exception {
    ExpiryTest.assertExpiresAsAWhole(redis, other, nodes);
  }

  @Test
  void guardHidesNoRow() throws Exception {
    SharedGuardTest.assertNoRowIsHidden(redis, other, SHARDED / 4, 0.01, () -> {});
  }

  @Test
  void flushedOrKilledNodeIsAnErrorForItsKeys() throws Exception {
    SharedCountingFilter<Long> filter = spreadFilter();
    Server node = nodes.get(2);
    node.admin(Jedis::flushAll);
    int lost = FailureTest.countLost(filter, 200);
    assertTrue(lost > 0 && lost < 200, lost + " lost");
    assertThrows(FilterLostException.class, () -> assertHolds(filter, KEYS));
    node.kill();
    try {
      assertEquals(lost, FailureTest.countLost(filter, 200));
    } finally {
      node.start();
    }
  }

  private Server holderOf(String key) {
    return nodes.stream().filter(node -> !node.keys(key).isEmpty()).findAny().orElseThrow();
  }

  private void crash(Server node) throws Exception {
    node.crash();
    node.awaitCluster();
  }

  @Test
  void shardsThatWentBackToASnapshotAreAnErrorForTheirKeys() throws Exception {
    SharedCountingFilter<Long> filter = redis.createCounting("f", longFunnel(), SHARDED, 0.01);
    Server node = nodes.get((nodes.indexOf(holderOf("*:catalog")) + 1) % 3);
    node.admin(Jedis::save);
    fill(filter, KEYS);
    crash(node);
    int lost = FailureTest.countLost(filter, 200);
    assertTrue(lost > 0 && lost < 200, lost + " lost");
    try (RedisFilters late = connect(node)) {
      assertEquals(lost, FailureTest.countLost(late.openCounting("f", longFunnel()), 200));
    }
  }

  @Test
  void entriesThatWentBackToASnapshotHideNoKey() throws Exception {
    redis.createCounting("f", longFunnel(), 10, 0.01);
    CacheGuard<Long> guard = redis.cacheGuard("g", longFunnel(), SHARDED, 0.01);
    guard.rebuild(keys -> {});
    nodes.forEach(node -> node.admin(Jedis::save));
    redis.replace("f", longFunnel(), CountingBloomFilter.create(longFunnel(), SHARDED, 0.01));
    BloomFilter<Long> filter = fill(other.openCounting("f", longFunnel()), KEYS);
    guard.rebuild(keys -> {});
    // One for each key, since a reader that meets a missing shard looks in the catalog.
    List<CacheGuard<Long>> readers =
        Stream.generate(() -> other.<Long>cacheGuard("g", longFunnel(), SHARDED, 0.01))
            .limit(50)
            .toList();
    // The entries go back to the first generations, while most shards of the second live on.
    for (Server node :
        Stream.of("f", "g").map(name -> holderOf("*{" + name + "}*")).distinct().toList()) {
      crash(node);
    }
    assertTrue(FailureTest.countLost(filter, 200) > 0);
    long row = 0;
    for (CacheGuard<Long> reader : readers) {
      guard.insert(++row, () -> true);
      assertTrue(passes(reader, row));
    }
    assertTrue(guard.needsRebuild());
    redis.replace(
        "f", longFunnel(), fill(CountingBloomFilter.create(longFunnel(), 9, 0.1), 2 * KEYS));
    for (long key = KEYS; key < KEYS + 200; key++) {
      assertTrue(filter.mightContain(key));
    }
    assertEquals(1, nodes.stream().mapToInt(node -> node.keys("*{f:*:live").size()).sum());
  }

  private void migrate(String key, Server to, Runnable midway) {
    migrate(key, holderOf(key), to, midway);
  }

  private void migrate(String key, Server from, Server to, Runnable midway) {
    int slot = JedisClusterCRC16.getSlot(key);
    String toId = to.admin(Jedis::clusterMyId);
    to.admin(jedis -> jedis.clusterSetSlotImporting(slot, from.admin(Jedis::clusterMyId)));
    from.admin(jedis -> jedis.clusterSetSlotMigrating(slot, toId));
    from.admin(jedis -> jedis.migrate(Server.HOST, to.port, key, 0, 30_000));
    midway.run();
    to.admin(jedis -> jedis.clusterSetSlotNode(slot, toId));
    from.admin(jedis -> jedis.clusterSetSlotNode(slot, toId));
    nodes.forEach(node -> node.admin(jedis -> jedis.clusterSetSlotNode(slot, toId)));
  }

  @Test
  void guardsShardThatMovesAwayAndBackHasTheInsertsOfThatTime() {
    CacheGuard<Long> guard = redis.cacheGuard("m", longFunnel(), 100, 1e-9);
    CacheGuard<Long> reader = other.cacheGuard("m", longFunnel(), 100, 1e-9);
    guard.rebuild(keys -> {});
    String key = "bloomkit:{m:0}:live";
    Server home = holderOf(key);
    migrate(key, nodes.get((nodes.indexOf(home) + 1) % 3), () -> {});
    guard.insert(1L, () -> true);
    migrate(key, home, () -> {});
    assertTrue(passes(reader, 1));
  }

  @Test
  void callsFollowAMigratingShardOnceItIsAcceptedAndRunOnce() {
    SharedCountingFilter<Long> filter = spreadFilter();
    Server to = nodes.get(1);
    migrate(
        nodes.get(0).keys("*:live").get(0),
        to,
        () -> {
          assertError(FilterLostException.class, "resharding", () -> assertHolds(filter, KEYS));
          other.acceptContents("f");
          to.admin(Jedis::scriptFlush);
          assertHolds(fill(filter, KEYS), KEYS);
        });
    assertEquals(KEYS, filter.removeLongs(LongStream.range(0, KEYS).toArray(), 0, KEYS));
    assertArrayEquals(localBytes(), Stored.bytes(filter));
  }

  @Test
  void nodeIsNotTakenForASingleServer() {
    try (RedisFilters single = nodes.get(0).connect()) {
      assertError(
          SharedFilterException.class,
          "connectToCluster",
          () -> single.createCounting("f", longFunnel(), SHARDED, 0.01));
    }
  }
}
