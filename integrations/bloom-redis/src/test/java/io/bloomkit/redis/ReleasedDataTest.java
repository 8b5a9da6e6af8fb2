package io.bloomkit.redis;

import static io.bloomkit.Funnels.caselessFunnel;
import static io.bloomkit.Funnels.longFunnel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.testing.Released;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/**
 * Opens what earlier builds left in a server: three filters and a guard, each with the keys 0 to
 * 499, and a failed insert of 777. Each line of a dump is a key, a field or "-", and the value in
 * hex. Never write a dump anew.
 */
class ReleasedDataTest extends ServerFixture {
  /** "uploaded" was stamped under "appendonly yes". */
  private static final String FIRST_DUMP = "written-by-1.0.0.txt.gz";

  /** It also has a filter of text, a running insert of 778, and a rebuild with its journal. */
  private static final String DUMP_WITH_TERMS = "written-with-terms.txt.gz";

  private static final int KEYS = 500;
  private static final List<String> FILTERS = List.of("standard", "counting", "uploaded");

  private String stampOfThisServer() {
    redis.create("probe", longFunnel(), 1, 0.5);
    byte[] shard = server.admin(jedis -> jedis.get(bytes("bloomkit:{probe:0}:live")));
    return HexFormat.of().formatHex(shard, 8, 16);
  }

  /** With {@code asIfWrittenHere}, this server's stamp takes the place of the writer's. */
  private void load(String dump, boolean asIfWrittenHere) throws IOException {
    String text;
    try (InputStream in = new GZIPInputStream(getClass().getResourceAsStream(dump))) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    if (asIfWrittenHere) {
      String stamp =
          dump.equals(FIRST_DUMP) ? server.info("run_id").substring(0, 14) : stampOfThisServer();
      text = text.replace(text.split(":catalog run ", 2)[1].substring(0, stamp.length()), stamp);
    }
    for (String line : text.lines().toList()) {
      String[] parts = line.split(" ", -1);
      byte[] key = parts[0].getBytes(UTF_8);
      // Whatever today's date, inserts are pending until 2286, and a build's lease has ended.
      byte[] stored = HexFormat.of().parseHex(parts[2]);
      byte[] value =
          parts[1].startsWith("insert:")
              ? bytes(new String(stored, UTF_8).replaceFirst("\\d+", "9999999999999"))
              : parts[1].equals("lease") ? bytes("1") : stored;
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

  @ParameterizedTest
  @ValueSource(strings = {FIRST_DUMP, DUMP_WITH_TERMS})
  void opensWholeOnTheServerThatTookIt(String dump) throws IOException {
    load(dump, true);
    assertFiltersAreWhole();
    CacheGuard<Long> guard = redis.cacheGuard("guard", longFunnel(), 1000, 1e-9);
    assertTrue(LongStream.range(0, KEYS).allMatch(guard::mightExist));
    assertFalse(guard.mightExist(-1L) || guard.needsRebuild());
    guard.rebuild(keys -> {});
    assertTrue(guard.mightExist(777L) && !guard.mightExist(1L));
  }

  @Test
  void textARunningInsertAndAnUnfinishedRebuildAreKept() throws IOException {
    load(DUMP_WITH_TERMS, true);
    Released.assertFinds(redis.open("text", caselessFunnel()), caselessFunnel(), Released.text(""));
    BloomFilter<Long> rebuilding = redis.open("rebuilding", longFunnel());
    assertTrue(rebuilding.put((long) KEYS));
    assertHolds(rebuilding, KEYS + 1);
    assertEquals(List.of(), server.keys("*:journal"));
    CacheGuard<Long> guard = redis.cacheGuard("guard", longFunnel(), 1000, 1e-9);
    guard.rebuild(keys -> {});
    assertTrue(guard.mightExist(778L) && !guard.mightExist(1L));
  }

  @ParameterizedTest
  @ValueSource(strings = {FIRST_DUMP, DUMP_WITH_TERMS})
  void opensWholeOnAnotherServerOnceItIsAccepted(String dump) throws IOException {
    server.admin(jedis -> jedis.configSet("appendonly", "yes"));
    load(dump, false);
    for (String name : FILTERS) {
      assertThrows(FilterLostException.class, () -> open(name).mightContain(1L));
      redis.acceptContents(name);
    }
    assertFiltersAreWhole();
    assertTrue(redis.cacheGuard("guard", longFunnel(), 1000, 1e-9).needsRebuild());
  }

  @Test
  void outlivesANewReplicaButNotAFailback() throws Exception {
    load(FIRST_DUMP, true);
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
