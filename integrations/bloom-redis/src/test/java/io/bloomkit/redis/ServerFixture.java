package io.bloomkit.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.testing.KeyShape;
import io.bloomkit.testing.Rates;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** Gives each test an empty server and two clients. */
@Tag("integration")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class ServerFixture {
  /** A capacity at which a filter of 1% has several shards. */
  static final int SHARDED = 2_000_000;

  Server server;
  RedisFilters redis;
  RedisFilters other;

  @BeforeEach
  void start() throws Exception {
    server = new Server();
    redis = server.connect();
    other = server.connect();
  }

  @AfterEach
  void stop() throws IOException {
    redis.close();
    other.close();
    server.close();
  }

  /** Puts the keys from 0 to {@code keys - 1}. */
  static <F extends BloomFilter<Long>> F fill(F filter, int keys) {
    filter.putEach(Rates.keys(KeyShape.SEQUENTIAL, 0, keys));
    return filter;
  }

  static void assertHolds(BloomQuery<Long> filter, int keys) {
    assertEquals(keys, Rates.hits(filter, KeyShape.SEQUENTIAL, 0, keys));
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static void assertError(Class<? extends Exception> type, String cause, Executable call) {
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
