package io.bloomkit.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.BooleanSupplier;

/** Runs test code on real threads. */
public final class Threads {
  /** One thread's work. */
  public interface Task {
    void run(int thread) throws Exception;
  }

  private Threads() {}

  /** Starts the threads together, waits for them all, and passes on any failure. */
  public static void race(int threads, Task task) throws Exception {
    CyclicBarrier start = new CyclicBarrier(threads);
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<?>> results = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        int thread = i;
        results.add(
            pool.submit(
                () -> {
                  start.await();
                  task.run(thread);
                  return null;
                }));
      }
      for (Future<?> result : results) {
        result.get(5, TimeUnit.MINUTES);
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** Runs each check on a bare thread, which a model checker can schedule, and asserts them all. */
  public static void assertTogether(BooleanSupplier... checks) {
    boolean[] held = new boolean[checks.length];
    Thread[] threads = new Thread[checks.length];
    for (int i = 0; i < checks.length; i++) {
      int index = i;
      threads[i] = new Thread(() -> held[index] = checks[index].getAsBoolean());
      threads[i].start();
    }
    for (int i = 0; i < checks.length; i++) {
      try {
        threads[i].join();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      assertTrue(held[i]);
    }
  }

  /** Keeps two threads within one step of each other, so that they really meet on a key. */
  public static final class Lockstep {
    private static final int APART = 32;

    private final AtomicIntegerArray steps = new AtomicIntegerArray(2 * APART);

    @SuppressWarnings("ThreadPriorityCheck") // On one core the other thread must get a turn.
    public void arrive(int thread, int step) throws InterruptedException {
      steps.set(thread * APART, step);
      for (int spins = 0; steps.get((1 - thread) * APART) < step; spins++) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        } else if (spins > 2000) {
          Thread.yield();
        }
      }
    }
  }
}
