package io.bloomkit.counting;

import io.bloomkit.Funnel;
import io.bloomkit.counting.internal.BackgroundRebuilds;
import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.counting.internal.LocalMirror;
import io.bloomkit.counting.internal.Lookups;
import io.bloomkit.counting.internal.Lookups.Route;
import io.bloomkit.counting.internal.Rebuilder;
import io.bloomkit.counting.internal.Writes;
import io.bloomkit.internal.layout.Checks;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * Kotlin cannot infer a type that appears only in a throws clause, so each method that passes on a
 * lambda's exception has a twin without that type. Java picks the first, whose parameter is a
 * subtype of the twin's. Kotlin prefers a twin that has no type parameters or, failing that, the one
 * whose parameter is not nullable. That is the only reason why two StoreCalls below are @Nullable.
 */

/**
 * Stops look-ups of rows that do not exist before they reach the store.
 *
 * <pre>{@code
 * CacheGuard<Long> guard = CacheGuard.create(Funnels.longFunnel(), 100_000, 0.01).start(scan);
 * Optional<Product> product = guard.loadOptional(id, () -> repository.findById(id));
 * guard.insert(fresh.id(), () -> repository.save(fresh));
 * }</pre>
 *
 * <p>The guard checks its own "no". Up to {@linkplain #checksPerSecond 100 look-ups a second} that
 * its filter rules out still go to the store, so in calm traffic no row is hidden, whoever wrote
 * it. In a flood it checks a random sample, and stops answering as soon as one of those finds a
 * row.
 *
 * <p>To keep it answering, tell it of every insert, let the {@linkplain KeySource scan} read
 * current data, and choose a funnel to which keys are equal if the store calls them equal. For
 * several servers, use the shared guard in bloom-redis.
 *
 * <p>The guard mirrors the store and never the cache, so evictions do not concern it. Until a scan
 * has succeeded, it passes every look-up through. Every method is thread-safe.
 *
 * @param <K> the type of the keys
 */
public final class CacheGuard<K> implements AutoCloseable {
  private static final Duration DEFAULT_COMMIT_WINDOW = Duration.ofMinutes(10);
  private static final Duration MAX_COMMIT_WINDOW = Duration.ofDays(365);
  private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

  /**
   * A call to the store.
   *
   * @param <R> its result
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface StoreCall<R extends @Nullable Object, E extends Exception> extends Callable<R> {
    @Override
    R call() throws E;
  }

  /**
   * A scan of all keys in the store.
   *
   * @param <K> the type of the keys
   */
  @FunctionalInterface
  public interface KeySource<K> {
    /**
     * Passes on, before it returns, the key of every row that exists from its start to its end.
     * Each call must read what is committed now, not a lagging replica or an earlier snapshot. It
     * may call {@code keys} from several threads.
     */
    void forEachKey(Consumer<K> keys) throws Exception;
  }

  /**
   * A {@link KeySource} whose checked exception is known.
   *
   * @param <K> the type of the keys
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface Scan<K, E extends Exception> extends KeySource<K> {
    @Override
    void forEachKey(Consumer<K> keys) throws E;
  }

  /** Whether the guard answers look-ups, or why it passes them through to the store. */
  public enum State {
    /** It answers. */
    ARMED,
    /** No scan has succeeded yet, or Redis has lost the filter. */
    NO_FILTER,
    /**
     * The filter ruled out a row that exists, and the next has yet to pass a minute without that.
     */
    BYPASSED,
    /** Rows were inserted whose keys the filter did not get, and no rebuild has followed yet. */
    BULK_WRITE,
    /** Redis does not answer. */
    UNREACHABLE
  }

  /**
   * Figures for gauges. Look-ups and rebuilds are those of this object since it was created.
   *
   * @param avoided look-ups that never reached the store
   * @param falsePositives look-ups that the filter let through and that found no row
   * @param found look-ups that the filter let through and that found a row
   * @param unguarded look-ups that passed through because the guard was not armed
   * @param state whether the guard is armed, or why not
   * @param capacity the keys that the filter is sized for, or 0 if the guard is not armed
   * @param fill the estimated keys in the filter, as a share of its capacity
   * @param staleKeys deletes since the last rebuild that left their key counted
   * @param rebuilds rebuilds that succeeded
   * @param failedRebuilds rebuilds that failed
   * @param lastFailure why the latest rebuild failed, or null if it did not
   * @param checks look-ups that the filter ruled out, and that went to the store all the same
   * @param finds checks that found a row which the filter lacked
   */
  public record Stats(
      long avoided,
      long falsePositives,
      long found,
      long unguarded,
      State state,
      long capacity,
      double fill,
      long staleKeys,
      long rebuilds,
      long failedRebuilds,
      @Nullable Throwable lastFailure,
      long checks,
      long finds) {
    /** Returns whether the guard answers look-ups. */
    public boolean armed() {
      return state == State.ARMED;
    }

    /** Returns the filter's FP / (FP + TN), or 0 if no missing row has been asked for. */
    public double observedFpp() {
      return falsePositives == 0
          ? 0
          : (double) falsePositives / (double) (falsePositives + avoided + checks - finds);
    }
  }

  private final Funnel<? super K> funnel;
  private final KeyMirror mirror;
  private final Rebuilder rebuilder;
  private final Lookups lookups;
  private final LongSupplier nanoClock;
  private volatile Duration commitWindow = DEFAULT_COMMIT_WINDOW;
  private @Nullable BackgroundRebuilds background;

  private CacheGuard(
      Funnel<? super K> funnel,
      long expectedKeys,
      KeyMirror mirror,
      LongSupplier nanoClock,
      DoubleSupplier random) {
    this.funnel = Objects.requireNonNull(funnel, "funnel");
    this.mirror = Objects.requireNonNull(mirror, "mirror");
    this.rebuilder = new Rebuilder(mirror, Math.max(1, expectedKeys));
    this.lookups = new Lookups(mirror, nanoClock, random);
    this.nanoClock = nanoClock;
  }

  /**
   * Creates a guard whose filter lives in this JVM. Call {@link #start} or {@link #rebuild} to arm
   * it.
   *
   * @param expectedKeys the least capacity. A guess that is too small costs one extra scan.
   * @throws IllegalArgumentException as {@link CountingBloomFilter#create} does
   */
  public static <K> CacheGuard<K> create(Funnel<? super K> funnel, long expectedKeys, double fpp) {
    // Refuses bad figures now, not at the first rebuild.
    CountingBloomFilter.sizeInBytes(expectedKeys, fpp);
    return over(funnel, expectedKeys, new LocalMirror(fpp, System::nanoTime));
  }

  /** Creates a guard whose filter lives elsewhere. This is for bloom-redis, and is no API. */
  public static <K> CacheGuard<K> over(
      Funnel<? super K> funnel, long expectedKeys, KeyMirror mirror) {
    DoubleSupplier random = () -> ThreadLocalRandom.current().nextDouble();
    return over(funnel, expectedKeys, mirror, System::nanoTime, random);
  }

  /** Lets a test drive the time and the sample. This is no API either. */
  public static <K> CacheGuard<K> over(
      Funnel<? super K> funnel,
      long expectedKeys,
      KeyMirror mirror,
      LongSupplier nanoClock,
      DoubleSupplier random) {
    return new CacheGuard<>(funnel, expectedKeys, mirror, nanoClock, random);
  }

  /**
   * Sets how many look-ups a second go to the store although the filter rules them out: 100 by
   * default. With 0 the guard trusts its filter, which suits a store that only this guard writes,
   * or whose queries are dear.
   *
   * @return this guard
   * @throws IllegalArgumentException if the number is negative
   */
  public CacheGuard<K> checksPerSecond(int checks) {
    Checks.inRange("checksPerSecond", checks, 0, Integer.MAX_VALUE);
    lookups.setChecksPerSecond(checks);
    return this;
  }

  /**
   * Sets how long after {@link #insert(Object, StoreCall)} has returned its commit may come: ten
   * minutes by default. Rebuilds count the keys of that period, and remembering one takes up to 32
   * bytes.
   *
   * @return this guard
   * @throws IllegalArgumentException unless the window is positive and at most a year
   */
  public CacheGuard<K> commitWindow(Duration window) {
    if (window.compareTo(Duration.ZERO) <= 0 || window.compareTo(MAX_COMMIT_WINDOW) > 0) {
      throw new IllegalArgumentException(
          "The commit window must be positive and at most 365 days, but is " + window + ".");
    }
    commitWindow = window;
    return this;
  }

  /**
   * Has a daemon thread rebuild the guard now, and then until it is closed: whenever {@link
   * #needsRebuild} is true, and when its filter is ten minutes old. That age is stretched so that
   * scans take at most 5% of the time. A scan that fails is logged, shows in {@link #stats}, and is
   * retried after a pause that doubles from a second to a minute.
   *
   * @return this guard
   * @throws IllegalStateException if the guard is already running
   */
  public CacheGuard<K> start(KeySource<K> scan) {
    return startThread(null, scan);
  }

  /**
   * As {@link #start(KeySource)}, but replaces the filter when it is as old as {@code interval}.
   *
   * @throws IllegalArgumentException unless the interval is positive
   */
  public CacheGuard<K> start(Duration interval, KeySource<K> scan) {
    if (interval.compareTo(Duration.ZERO) <= 0) {
      throw new IllegalArgumentException("The interval must be positive, but is " + interval + ".");
    }
    return startThread(interval, scan);
  }

  private synchronized CacheGuard<K> startThread(@Nullable Duration interval, KeySource<K> scan) {
    if (background != null) {
      throw new IllegalStateException("This guard is already running. Close it first.");
    }
    mirror.setOpen(true);
    background =
        new BackgroundRebuilds(
            rebuilder, lookups, hashed(scan::forEachKey), interval, CHECK_EVERY, nanoClock);
    background.start();
    return this;
  }

  /** Waits until the guard is armed, and returns false if the timeout passes first. */
  public boolean awaitArmed(Duration timeout) throws InterruptedException {
    long began = System.nanoTime();
    while (!stats().armed()) {
      if (Duration.ofNanos(System.nanoTime() - began).compareTo(timeout) >= 0) {
        return false;
      }
      Thread.sleep(10);
    }
    return true;
  }

  /**
   * Returns the filter's bare answer: false if it rules the row out. With no query, that cannot be
   * checked, so prefer {@link #exists(Object, StoreCall)}.
   */
  public boolean mightExist(K key) {
    return lookups.mightExist(hash(key));
  }

  /**
   * Runs a query that says whether the row exists, or gives false without it.
   *
   * @param query asks the store, as for "is this name taken?"
   */
  public <E extends Exception> boolean exists(K key, StoreCall<Boolean, E> query) throws E {
    return ask(key, query, false, exists -> exists);
  }

  /** For Kotlin, as {@link #exists(Object, StoreCall)}. */
  public boolean exists(K key, Callable<Boolean> query) throws Exception {
    return exists(key, query::call);
  }

  /**
   * Runs a query, or gives null without it for a row that does not exist.
   *
   * @param query reads the row, and gives null if there is none
   * @throws IllegalArgumentException if the query gives an {@code Optional}: use {@link
   *     #loadOptional}
   */
  @SuppressWarnings("NullAway") // It does not read the @Nullable in a type argument.
  public <V, E extends Exception> @Nullable V load(K key, @Nullable StoreCall<@Nullable V, E> query)
      throws E {
    return ask(key, Objects.requireNonNull(query, "query"), null, CacheGuard::isRow);
  }

  /** For Kotlin, as {@link #load(Object, StoreCall)}. */
  public <V> @Nullable V load(K key, Callable<@Nullable V> query) throws Exception {
    return load(key, query::call);
  }

  /** As {@link #load(Object, StoreCall)}, with an empty optional for a missing row. */
  public <V> Optional<V> loadOptional(K key, Supplier<Optional<V>> query) {
    return ask(key, query::get, Optional.empty(), Optional::isPresent);
  }

  /**
   * As {@link #load(Object, StoreCall)}, for a query whose future gives null for a missing row. It
   * never blocks, so a shared guard starts the query on a thread of its own.
   */
  @SuppressWarnings("NullAway") // It does not read the @Nullable in a type argument.
  public <V extends @Nullable Object> CompletableFuture<@Nullable V> loadAsync(
      K key, Supplier<? extends CompletionStage<V>> query) {
    return askAsync(key, query, null, CacheGuard::isRow);
  }

  /** As {@link #loadAsync}, for a query whose future gives an empty optional for a missing row. */
  public <V> CompletableFuture<Optional<V>> loadOptionalAsync(
      K key, Supplier<? extends CompletionStage<Optional<V>>> query) {
    return askAsync(key, query, Optional.empty(), Optional::isPresent);
  }

  /**
   * Guards a loader that gives null for a missing row, as {@link #load(Object, StoreCall)} does.
   */
  @SuppressWarnings("NullAway") // It does not read the @Nullable in a type argument.
  public <V> Function<K, @Nullable V> wrap(Function<? super K, ? extends @Nullable V> loader) {
    Objects.requireNonNull(loader, "loader");
    return key -> load(key, () -> loader.apply(key));
  }

  /** Guards a loader that gives an empty optional for a missing row. */
  public <V> Function<K, Optional<V>> wrapOptional(Function<? super K, Optional<V>> loader) {
    Objects.requireNonNull(loader, "loader");
    return key -> loadOptional(key, () -> loader.apply(key));
  }

  /**
   * Counts the key, then runs an insert or an upsert and returns its result. The commit may come
   * later, within the {@linkplain #commitWindow commit window}. If the insert throws or rolls back,
   * the key is a false positive until a rebuild after that window.
   */
  public <R extends @Nullable Object, E extends Exception> R insert(
      K key, @Nullable StoreCall<R, E> insert) throws E {
    Objects.requireNonNull(insert, "insert");
    try (GuardTransaction<K> unconfirmed = begin()) {
      unconfirmed.inserted(key);
      return insert.call();
    }
  }

  /** For Kotlin, as {@link #insert(Object, StoreCall)}. */
  public <R extends @Nullable Object> R insert(K key, Callable<R> insert) throws Exception {
    return insert(key, insert::call);
  }

  /**
   * Runs a delete and returns its result. The guard cannot see whether it commits, so the key stays
   * counted, as a stale key, until the next rebuild. To uncount it at once, use {@link #begin}.
   *
   * @param delete gives false if it is sure that it deleted no row
   */
  public <E extends Exception> boolean delete(K key, StoreCall<Boolean, E> delete) throws E {
    long hash = hash(key);
    boolean mayBeGone = true;
    try {
      mayBeGone = delete.call();
      return mayBeGone;
    } finally {
      if (mayBeGone) {
        mirror.noteDeletes(new long[] {hash}, 1);
      }
    }
  }

  /** For Kotlin, as {@link #delete(Object, StoreCall)}. */
  public boolean delete(K key, Callable<Boolean> delete) throws Exception {
    return delete(key, delete::call);
  }

  /** Returns a handle through which one transaction reports its writes and its commit. */
  public GuardTransaction<K> begin() {
    return new GuardTransaction<>(this::hash, new Writes(mirror, lookups, commitWindow));
  }

  /**
   * Fills a new filter from a scan, on this thread, and then swaps it in atomically. Look-ups and
   * writes go on meanwhile. If the filter turns out to have the wrong size, the scan runs a second
   * time. If the scan throws, or a bulk write is under way, the guard stays as it was.
   *
   * @throws IllegalStateException if another call of this method, or another server, is rebuilding
   */
  public <E extends Exception> void rebuild(Scan<K, E> scan) throws E {
    rebuilder.rebuildNow(0, hashed(scan));
  }

  /** As {@link #rebuild(Scan)}, and makes {@code expectedKeys} the least capacity. */
  public <E extends Exception> void rebuild(long expectedKeys, Scan<K, E> scan) throws E {
    if (expectedKeys < 0) {
      throw new IllegalArgumentException(
          "expectedKeys must not be negative, but is " + expectedKeys + ".");
    }
    rebuilder.rebuildNow(Math.max(1, expectedKeys), hashed(scan));
  }

  /** For Kotlin, as {@link #rebuild(Scan)}. */
  public void rebuild(KeySource<K> scan) throws Exception {
    rebuild(scan::forEachKey);
  }

  /** For Kotlin, as {@link #rebuild(long, Scan)}. */
  public void rebuild(long expectedKeys, KeySource<K> scan) throws Exception {
    rebuild(expectedKeys, scan::forEachKey);
  }

  /**
   * Returns whether the guard has no filter, is over its capacity, or has more than a tenth of its
   * keys stale.
   */
  public boolean needsRebuild() {
    return Rebuilder.isDue(rebuilder.status());
  }

  /** Returns the present figures. Look-ups that threw are not counted. */
  public Stats stats() {
    KeyMirror.Status status = rebuilder.status();
    return new Stats(
        lookups.avoided.sum(),
        lookups.falsePositives.sum(),
        lookups.found.sum(),
        lookups.unguarded.sum(),
        lookups.state(status.state()),
        status.capacity(),
        Rebuilder.fill(status),
        status.staleKeys(),
        rebuilder.rebuilds(),
        rebuilder.failures(),
        rebuilder.lastFailure(),
        lookups.checks.sum(),
        lookups.finds.sum());
  }

  /** Stops all that the guard does in the background. It goes on answering and counting writes. */
  @Override
  public synchronized void close() {
    if (background != null) {
      background.close();
      background = null;
    }
    mirror.setOpen(false);
  }

  private <V extends @Nullable Object, E extends Exception> V ask(
      K key, StoreCall<V, E> query, V missing, Predicate<V> exists) throws E {
    long hash = hash(key);
    Route route = lookups.route(hash);
    if (route == Route.SKIPPED) {
      return missing;
    }
    V result = query.call();
    lookups.record(route, hash, exists.test(result));
    return result;
  }

  private <V extends @Nullable Object> CompletableFuture<V> askAsync(
      K key, Supplier<? extends CompletionStage<V>> query, V missing, Predicate<V> exists) {
    long hash = hash(key);
    Executor executor = mirror.executor();
    return CompletableFuture.supplyAsync(() -> lookups.route(hash), executor)
        .thenCompose(
            route ->
                route == Route.SKIPPED
                    ? CompletableFuture.completedFuture(missing)
                    : query
                        .get()
                        .thenApplyAsync(
                            result -> {
                              lookups.record(route, hash, exists.test(result));
                              return result;
                            },
                            // Only a check may have to ask the mirror again.
                            route == Route.CHECKED ? executor : Runnable::run));
  }

  private static boolean isRow(@Nullable Object result) {
    if (result instanceof Optional
        || result instanceof OptionalInt
        || result instanceof OptionalLong
        || result instanceof OptionalDouble) {
      throw new IllegalArgumentException(
          "The query gave an Optional, but this call gives null when it skips the query. Use"
              + " loadOptional, loadOptionalAsync or wrapOptional.");
    }
    return result != null;
  }

  private <E extends Exception> Rebuilder.HashScan<E> hashed(Scan<K, E> scan) {
    Objects.requireNonNull(scan, "scan");
    return hashes -> scan.forEachKey(key -> hashes.accept(hash(key)));
  }

  private long hash(K key) {
    long hash = funnel.hash(Objects.requireNonNull(key, "key"));
    return hash == KeyMirror.UNKNOWN_KEYS ? hash + 1 : hash;
  }
}
