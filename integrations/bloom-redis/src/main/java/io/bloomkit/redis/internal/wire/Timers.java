package io.bloomkit.redis.internal.wire;

import io.bloomkit.redis.SharedFilterException;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/** Waiting, and doing things later. */
public final class Timers {
  private Timers() {}

  /** Its threads start on demand and never keep the JVM alive. Once shut down it ignores tasks. */
  public static ScheduledExecutorService executor(String name, int threads) {
    ScheduledThreadPoolExecutor executor =
        new ScheduledThreadPoolExecutor(
            threads,
            task -> {
              Thread thread = new Thread(task, name);
              thread.setDaemon(true);
              return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
    return executor;
  }

  public static void sleep(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SharedFilterException("Interrupted while waiting for Redis.", e);
    }
  }
}
