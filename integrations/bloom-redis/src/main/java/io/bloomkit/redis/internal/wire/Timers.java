package io.bloomkit.redis.internal.wire;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.bloomkit.redis.SharedFilterException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** Waiting, and doing things later. */
public final class Timers {
  private Timers() {}

  /** Its threads start on demand and never keep the JVM alive. Once shut down it ignores tasks. */
  public static ScheduledExecutorService executor(String name, int threads) {
    ScheduledThreadPoolExecutor executor =
        new ScheduledThreadPoolExecutor(
            threads, daemons(name), new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
    return executor;
  }

  /** Starts each task at once. Once shut down, it runs them on the caller's thread. */
  static ExecutorService pool(String name) {
    return pool(name, 0, Integer.MAX_VALUE, new SynchronousQueue<>());
  }

  /** As {@link #pool(String)}, but tasks wait while this many are running. */
  public static ExecutorService queue(String name, int threads) {
    return pool(name, threads, threads, new LinkedBlockingQueue<>());
  }

  private static ExecutorService pool(
      String name, int least, int most, BlockingQueue<Runnable> waiting) {
    return new ThreadPoolExecutor(
        least, most, 10, SECONDS, waiting, daemons(name), (task, pool) -> task.run());
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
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
