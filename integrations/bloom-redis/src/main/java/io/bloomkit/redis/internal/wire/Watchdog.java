package io.bloomkit.redis.internal.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;

/**
 * Cuts a connection that has stalled. A socket's timeout covers only reads, and a long write to a
 * server that has stopped reading would block for ever.
 */
final class Watchdog implements AutoCloseable {
  private final Connection connection;
  private volatile boolean progressed;
  private @Nullable Future<?> checks;

  Watchdog(Connection connection) {
    this.connection = connection;
  }

  synchronized void start(ScheduledExecutorService timer) {
    int timeout = connection.getSoTimeout();
    if (timeout > 0) {
      checks = timer.scheduleWithFixedDelay(this::check, timeout, timeout, MILLISECONDS);
    }
  }

  void progress() {
    progressed = true;
  }

  private synchronized void check() {
    if (checks != null && !progressed) {
      try {
        connection.forceDisconnect();
      } catch (IOException e) {
        connection.setBroken();
      }
    }
    progressed = false;
  }

  @Override
  public synchronized void close() {
    if (checks != null) {
      checks.cancel(false);
      checks = null;
    }
  }
}
