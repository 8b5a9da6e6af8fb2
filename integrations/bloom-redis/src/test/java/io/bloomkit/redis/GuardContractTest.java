package io.bloomkit.redis;

import static io.bloomkit.Funnels.longFunnel;

import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.counting.testing.CacheGuardContract;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("integration")
class GuardContractTest extends CacheGuardContract {
  private Server server;
  private RedisFilters one;
  private RedisFilters two;

  @BeforeEach
  void start() throws Exception {
    server = new Server();
    one = server.connect();
    two = server.connect();
  }

  @AfterEach
  void stop() throws IOException {
    one.close();
    two.close();
    server.close();
  }

  @Override
  protected List<KeyMirror> newMirrors(double fpp) {
    String name = SharedContract.freshName();
    return List.of(one.mirror(name, longFunnel(), 1, fpp), two.mirror(name, longFunnel(), 1, fpp));
  }

  @Override
  protected int randomSteps() {
    return 2000;
  }
}
