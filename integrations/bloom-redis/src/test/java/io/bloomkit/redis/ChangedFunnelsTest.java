package io.bloomkit.redis;

import static io.bloomkit.Funnels.caselessFunnel;
import static io.bloomkit.testing.Released.NAMED_LAMBDA;
import static io.bloomkit.testing.Released.NAMED_STRING;
import static io.bloomkit.testing.Released.NESTED;
import static io.bloomkit.testing.Released.assertFinds;
import static io.bloomkit.testing.Released.lists;
import static io.bloomkit.testing.Released.text;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.testing.Released;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A generation keeps the header that it was uploaded with, so these are as 1.0.0 left them. */
class ChangedFunnelsTest extends ServerFixture {
  private <T> void upload(String file, Funnel<T> funnel) throws IOException {
    BloomView<T> old = FilterFiles.read(Released.stream(file), funnel);
    redis.replace("f", funnel, old);
  }

  @Test
  void oldTextKeysAreFoundAndRemovedUntilARebuildEndsTheDoubt() throws IOException {
    var filter = other.createCounting("f", caselessFunnel(), 100, 1e-6);
    upload("counting-25.bloom", caselessFunnel());
    List<String> keys = text("");
    assertEquals(keys.size(), filter.mightContainEach(keys, new boolean[keys.size()]));
    assertFinds(filter.download(), caselessFunnel(), keys);
    assertEquals(1500, other.openCounting("f", caselessFunnel()).removeEach(keys.subList(0, 1500)));
    assertFinds(filter, caselessFunnel(), keys.subList(1500, keys.size()));

    long marked = caselessFunnel().hash("\u2c2f is absent");
    assertTrue(filter.mightContainHash(marked));
    CountingBloomFilter<CharSequence> rebuilt =
        CountingBloomFilter.create(caselessFunnel(), 100, 1e-6);
    rebuilt.put("\u2c2f");
    redis.replace("f", caselessFunnel(), rebuilt);
    var reopened = redis.openCounting("f", caselessFunnel());
    assertTrue(reopened.mightContain("\u2c5f"));
    assertFalse(reopened.mightContainHash(marked));
  }

  @Test
  void oldNestedListsAreFound() throws IOException {
    upload("nested.bloom", NESTED);
    assertFinds(other.open("f", NESTED), NESTED, lists(0, 100));
  }

  @Test
  void aGuardHidesNoOldKey() throws IOException {
    upload("counting-25.bloom", caselessFunnel());
    byte[] run = HexFormat.of().parseHex(server.info("run_id").substring(0, 14));
    server.admin(
        jedis -> {
          String catalog = jedis.keys("*:catalog").iterator().next();
          jedis.hset(catalog, Map.of("type", "guard:caseless", "epoch", "1"));
          return jedis.hset(bytes(catalog), bytes("run"), run);
        });
    CacheGuard<CharSequence> guard = other.cacheGuard("f", caselessFunnel(), 3000, 1e-4);
    assertFalse(guard.mightExist("absent"));
    assertTrue(text("").stream().allMatch(guard::mightExist));
  }

  @Test
  void oneNameDoesNotHideTwoHashings() {
    redis.create("f", NAMED_STRING, 100, 0.01);
    Class<IllegalArgumentException> refused = IllegalArgumentException.class;
    assertError(refused, "hashes differently", () -> other.open("f", NAMED_LAMBDA));
    assertError(refused, "hashes differently", () -> other.create("f", NAMED_LAMBDA, 100, 0.01));
  }
}
