package io.bloomkit.redis;

import io.bloomkit.testing.BloomFilterContract;
import java.io.IOException;
import java.util.UUID;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** The contract of all variants, on one real server. */
abstract class SharedContract extends BloomFilterContract {
  private static Server server;
  static RedisFilters redis;

  @BeforeContainer
  static void start() throws Exception {
    server = new Server();
    redis = server.connect();
  }

  @AfterContainer
  static void stop() throws IOException {
    if (server != null) {
      redis.close();
      server.close();
    }
  }

  static String freshName() {
    return UUID.randomUUID().toString();
  }

  @Override
  protected boolean hasOneWinner() {
    return true;
  }

  @Override
  protected int slowness() {
    return 40;
  }
}
