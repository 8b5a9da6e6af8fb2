package io.bloomkit.spring;

import io.bloomkit.counting.CacheGuard;
import io.bloomkit.counting.GuardTransaction;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A {@link CacheGuard} that joins the transaction of the calling thread. Declare it as a bean:
 * Spring then starts its rebuilds once the database is initialized, and stops them at shutdown.
 * Otherwise call {@link #start} and {@link #stop} yourself.
 *
 * <p>Every method is thread-safe.
 *
 * @param <K> the type of the keys
 */
public abstract class SpringGuard<K> implements SmartLifecycle {
  final CacheGuard<K> guard;
  private final CacheGuard.KeySource<K> scan;
  private @Nullable Duration interval;
  private volatile boolean running;

  SpringGuard(CacheGuard<K> guard, CacheGuard.KeySource<K> scan) {
    this.guard = Objects.requireNonNull(guard, "guard");
    this.scan = Objects.requireNonNull(scan, "scan");
  }

  /** Runs the finder, or gives an empty optional without it, as {@link CacheGuard#loadOptional}. */
  public <V> Optional<V> find(K key, Function<? super K, Optional<V>> finder) {
    return mayHaveUnreportedRows()
        ? finder.apply(key)
        : guard.loadOptional(key, () -> finder.apply(key));
  }

  /** Runs the query, or gives false without it, as {@link CacheGuard#exists}. */
  public boolean exists(K key, Predicate<? super K> query) {
    return mayHaveUnreportedRows() ? query.test(key) : guard.exists(key, () -> query.test(key));
  }

  /** Returns the filter's bare answer, which cannot be checked. Prefer {@link #exists}. */
  public boolean mightExist(K key) {
    return mayHaveUnreportedRows() || guard.mightExist(key);
  }

  /** Whether the caller's transaction may see rows of its own that the guard has yet to hear of. */
  abstract boolean mayHaveUnreportedRows();

  /**
   * Counts the key of a row that you insert with SQL. Within a transaction, call it at any time
   * before the commit. Outside of one, call it before the statement if you have the key by then.
   */
  public void inserted(K key) {
    insertedAll(List.of(key));
  }

  /** As {@link #inserted} for each key. A shared guard sends them together. */
  public void insertedAll(Collection<? extends K> keys) {
    report(
        writes -> {
          keys.forEach(writes::queueInsert);
          writes.sendQueued();
          return true;
        });
  }

  /**
   * Runs statements that write rows whose keys you do not have, and returns their result. Look-ups
   * pass through to the store until the commit, and then until the guard has rebuilt itself.
   * Outside a Spring transaction the commit is unknown, and that takes the {@linkplain
   * CacheGuard#commitWindow commit window}.
   */
  public <R extends @Nullable Object> R bulkWrite(Supplier<R> statements) {
    return report(
        writes -> {
          writes.insertedUnknownKeys();
          return statements.get();
        });
  }

  private <R extends @Nullable Object> R report(Function<GuardTransaction<K>, R> writes) {
    AmbientWrites<K> ambient = AmbientWrites.join(guard);
    if (ambient != null) {
      return writes.apply(ambient.handle);
    }
    // There may be a transaction all the same, which Spring does not manage.
    try (GuardTransaction<K> neverCommitted = guard.begin()) {
      return writes.apply(neverCommitted);
    }
  }

  /** As {@link #bulkWrite(Supplier)}, for statements without a result. */
  public void bulkWrite(Runnable statements) {
    bulkWrite(
        () -> {
          statements.run();
          return true;
        });
  }

  /**
   * Rebuilds the guard now, on this thread, as after a migration.
   *
   * @throws IllegalStateException within a transaction, or as {@link CacheGuard#rebuild} does
   */
  public void rebuild() {
    if (TransactionSynchronizationManager.isActualTransactionActive()) {
      throw new IllegalStateException(
          "A scan must read what is committed, so rebuild the guard outside the transaction.");
    }
    try {
      guard.rebuild(scan);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException("The guard's scan failed.", e);
    }
  }

  /** As {@link CacheGuard#awaitArmed}. */
  public boolean awaitArmed(Duration timeout) throws InterruptedException {
    return guard.awaitArmed(timeout);
  }

  /** As {@link CacheGuard#stats}. */
  public CacheGuard.Stats stats() {
    return guard.stats();
  }

  /** Sets the age at which the filter is replaced, as {@link CacheGuard#start} describes. */
  public synchronized void setRebuildInterval(Duration interval) {
    if (interval.isNegative() || interval.isZero()) {
      throw new IllegalArgumentException("The interval must be positive, but is " + interval + ".");
    }
    this.interval = interval;
    if (running) {
      stop();
      start();
    }
  }

  @Override
  public synchronized void start() {
    if (!running) {
      if (interval == null) {
        guard.start(scan);
      } else {
        guard.start(interval, scan);
      }
      running = true;
    }
  }

  /** Stops the rebuilds. The guard goes on answering and counting writes. */
  @Override
  public synchronized void stop() {
    guard.close();
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }
}
