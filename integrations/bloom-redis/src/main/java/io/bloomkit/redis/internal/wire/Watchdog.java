package io.bloomkit.redis.internal.wire;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;

/**
 * Cuts a connection that has stalled. A socket's timeout covers only reads, and a long write to a
 * server that has stopped reading would block for ever.
 */
final class Watchdog implements AutoCloseable {
  private static final int CHECKS_PER_TIMEOUT = 10;

  private final Connection connection;
  private volatile boolean progressed;
  private int checksWithoutProgress;
  private @Nullable Future<?> checks;

  Watchdog(Connection connection) {
    this.connection = connection;
  }

  synchronized void start(ScheduledExecutorService timer) {
    long period = connection.getSoTimeout() * 1000L / CHECKS_PER_TIMEOUT;
    if (period > 0) {
      checks = timer.scheduleWithFixedDelay(this::check, period, period, MICROSECONDS);
    }
  }

  void progress() {
    progressed = true;
  }

  private synchronized void check() {
    checksWithoutProgress = progressed ? 0 : checksWithoutProgress + 1;
    progressed = false;
    if (checks != null && checksWithoutProgress == CHECKS_PER_TIMEOUT) {
      try {
        cut();
      } catch (IOException | ReflectiveOperationException e) {
        connection.setBroken();
      }
    }
  }

  private void cut() throws IOException, ReflectiveOperationException {
    try {
      connection.forceDisconnect();
    } catch (NoSuchMethodError e) {
      // Jedis 6.0 has only disconnect(), which first flushes, and so would stall as well.
      Field socket = Connection.class.getDeclaredField("socket");
      socket.setAccessible(true);
      ((Socket) socket.get(connection)).close();
    }
  }

  @Override
  public synchronized void close() {
    if (checks != null) {
      checks.cancel(false);
      checks = null;
    }
  }
}
