package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.redis.ServerFixture.SHARDED;
import static io.bloomkit.redis.ServerFixture.assertError;
import static io.bloomkit.redis.ServerFixture.assertHolds;
import static io.bloomkit.redis.ServerFixture.fill;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.testing.BloomFilterContract;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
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
      Server node = new Server("--cluster-enabled", "yes", "--cluster-port", bus);
      int index = i;
      node.admin(
          jedis -> jedis.clusterAddSlotsRange(index * SLOTS / 3, (index + 1) * SLOTS / 3 - 1));
      node.admin(jedis -> jedis.clusterSetConfigEpoch(index + 1));
      String[] meet = {"MEET", Server.HOST, Integer.toString(node.port), bus};
      nodes.forEach(old -> old.admin(jedis -> jedis.sendCommand(Protocol.Command.CLUSTER, meet)));
      nodes.add(node);
    }
  }

  @BeforeEach
  void connect() throws Exception {
    for (Server node : nodes) {
      Server.await("the cluster", () -> node.admin(Jedis::clusterInfo).contains("state:ok"));
      node.admin(Jedis::flushAll);
    }
    redis = RedisFilters.connectToCluster(List.of(nodes.get(0).uri()), Duration.ofSeconds(30));
    other = RedisFilters.connectToCluster(List.of(nodes.get(1).uri()), Duration.ofSeconds(30));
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
    assertTrue(other.drop("f"));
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

  @Test
  void callsFollowAMigratingShardAndRunOnce() {
    SharedCountingFilter<Long> filter = spreadFilter();
    Server from = nodes.get(0);
    Server to = nodes.get(1);
    String key = from.keys("*:live").get(0);
    int slot = JedisClusterCRC16.getSlot(key);
    String toId = to.admin(Jedis::clusterMyId);
    to.admin(jedis -> jedis.clusterSetSlotImporting(slot, from.admin(Jedis::clusterMyId)));
    from.admin(jedis -> jedis.clusterSetSlotMigrating(slot, toId));
    from.admin(jedis -> jedis.migrate(Server.HOST, to.port, key, 0, 30_000));
    to.admin(Jedis::scriptFlush);
    assertHolds(fill(filter, KEYS), KEYS);
    List.of(to, from, nodes.get(2))
        .forEach(node -> node.admin(jedis -> jedis.clusterSetSlotNode(slot, toId)));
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
