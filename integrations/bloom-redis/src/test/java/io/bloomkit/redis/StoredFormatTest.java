package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes format 1 as the manual describes it. Later releases must go on opening that. */
class StoredFormatTest extends ServerFixture {
  private static final String CATALOG = "bloomkit:{f}:catalog";
  private static final long GENERATION = 0x8123456789abcdefL;
  private static final int KEYS = 5000;

  private void store(String type, BloomFilter<Long> filter) throws IOException {
    byte[] file = Stored.bytes(filter);
    int headerBytes = (int) (file.length - filter.sizeInBytes() - 4);
    PairedLayout layout =
        (PairedLayout) new FilterInput(Stored.stream(filter), "file").header().layout();
    LongBuffer table =
        ByteBuffer.wrap(file).position(headerBytes).order(LITTLE_ENDIAN).asLongBuffer();
    long high = fingerprint("run_id", "total_net_repl_input_bytes", "rdb_last_load_keys_loaded");
    long low = fingerprint("run_id", "master_replid") & ~1;
    for (int shard = 0; shard < layout.segments(); shard++) {
      ByteBuffer value = ByteBuffer.allocate(16 + 8 * layout.words() / layout.segments());
      LongBuffer words = value.asLongBuffer().put(GENERATION);
      // Either half of a stamp will do.
      words.put(shard % 2 == 0 ? high << 32 : low);
      for (int partition = 0; partition < layout.lines(); partition++) {
        words.put(
            table.slice(layout.segmentStart(partition, shard), layout.segmentWords(partition)));
      }
      byte[] key = ("bloomkit:{f:" + shard + "}:live").getBytes(UTF_8);
      server.admin(jedis -> jedis.set(key, value.array()));
    }
    ByteBuffer serving = ByteBuffer.allocate(9 + headerBytes);
    serving.putLong(GENERATION).put((byte) 1).put(file, 0, headerBytes);
    setField("format", "1".getBytes(UTF_8));
    setField("type", type.getBytes(UTF_8));
    setField("serving", serving.array());
  }

  private long fingerprint(String... fields) {
    String text = Stream.of(fields).map(server::info).collect(Collectors.joining(":"));
    // Redis has SHA-1 at hand.
    Object digest = server.admin(jedis -> jedis.eval("return redis.sha1hex(ARGV[1])", 0, text));
    return HexFormat.fromHexDigitsToLong((String) digest, 0, 8);
  }

  private void setField(String field, byte[] value) {
    server.admin(jedis -> jedis.hset(CATALOG.getBytes(UTF_8), field.getBytes(UTF_8), value));
  }

  @Test
  void standardFilterOpens() throws IOException {
    BloomFilter<Long> local = fill(StandardBloomFilter.create(longFunnel(), SHARDED, 1e-6), KEYS);
    store("standard:long", local);
    assertHolds(redis.open("f", longFunnel()), KEYS);
    assertArrayEquals(Stored.bytes(local), Stored.bytes(redis.open("f", longFunnel())));
  }

  @Test
  void countingFilterAndGuardOpen() throws IOException {
    BloomFilter<Long> local = fill(CountingBloomFilter.create(longFunnel(), SHARDED, 0.01), KEYS);
    store("counting:long", local);
    assertHolds(redis.openCounting("f", longFunnel()), KEYS);
    assertArrayEquals(Stored.bytes(local), Stored.bytes(redis.openCounting("f", longFunnel())));
    store("guard:long", local);
    var loader =
        redis.<Long>cacheGuard("f", longFunnel(), 10, 0.1).checksPerSecond(0).wrap(key -> key);
    assertEquals(1L, loader.apply(1L));
    assertEquals(null, loader.apply(-1L));
  }

  @Test
  void laterFormatIsRefusedAndLeftAlone() {
    redis.create("f", longFunnel(), 10, 0.1);
    List<String> before = server.keys("*");
    setField("format", "2".getBytes(UTF_8));
    Class<SharedFilterException> refused = SharedFilterException.class;
    assertError(refused, "newer bloomkit", () -> redis.create("f", longFunnel(), 10, 0.1));
    assertError(refused, "newer bloomkit", () -> redis.drop("f"));
    assertEquals(before, server.keys("*"));
  }

  @Test
  void damagedHeaderIsAnError() {
    redis.create("f", longFunnel(), 10, 0.1);
    setField("serving", new byte[200]);
    assertError(SharedFilterException.class, "cannot be read", () -> redis.open("f", longFunnel()));
  }
}
