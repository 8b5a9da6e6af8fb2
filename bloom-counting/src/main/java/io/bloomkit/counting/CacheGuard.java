package io.bloomkit.counting;

import io.bloomkit.Funnel;
import io.bloomkit.counting.internal.BackgroundRebuilds;
import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.counting.internal.KeyMirror.Answer;
import io.bloomkit.counting.internal.LocalMirror;
import io.bloomkit.counting.internal.MissingRows;
import io.bloomkit.counting.internal.Rebuilder;
import io.bloomkit.counting.internal.Writes;
import java.io.Serializable;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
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
 * Optional<Product> product = guard.load(id, () -> repository.findById(id));
 * guard.insert(fresh.id(), () -> repository.save(fresh));
 * }</pre>
 *
 * <p>Its "no" is right as long as three things hold:
 *
 * <ul>
 *   <li><b>Every writer tells the guard of its inserts.</b> A row that another server, a migration
 *       or a trigger inserts is hidden until the next rebuild. For several servers, use the shared
 *       guard in bloom-redis.
 *   <li>The {@linkplain KeySource scan} reads current data.
 *   <li>Keys that the store treats as equal are equal to the funnel.
 * </ul>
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
   * A call to the store. It is never serialized: being {@code Serializable} lets {@link
   * #load(Object, StoreCall)} see whether a lambda returns an {@code Optional}.
   *
   * @param <R> its result
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface StoreCall<R extends @Nullable Object, E extends Exception>
      extends Callable<R>, Serializable {
    @Override
    R call() throws E;
  }

  /**
   * A function from a key to its row. It is {@code Serializable} for the same reason as {@link
   * StoreCall}.
   *
   * @param <K> the type of the keys
   * @param <V> the type of the rows
   */
  @FunctionalInterface
  public interface Loader<K, V extends @Nullable Object> extends Function<K, V>, Serializable {}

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
    /** A row was deleted that the filter ruled out, so some writer does not tell the guard. */
    BYPASSED,
    /** Rows with unknown keys were inserted, and no rebuild has followed yet. */
    BULK_WRITE,
    /** Redis does not answer. */
    UNREACHABLE
  }

  /**
   * Figures for gauges. Look-ups and rebuilds are those of this object since it was created.
   *
   * @param avoided look-ups that never reached the store: the true negatives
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
      @Nullable Throwable lastFailure) {
    /** Returns whether the guard answers look-ups. */
    public boolean armed() {
      return state == State.ARMED;
    }

    /** Returns FP / (FP + TN), or 0 if no missing row has been asked for. */
    public double observedFpp() {
      return falsePositives == 0
          ? 0
          : (double) falsePositives / (double) (falsePositives + avoided);
    }
  }

  private final Funnel<? super K> funnel;
  private final KeyMirror mirror;
  private final Rebuilder rebuilder;
  private final LongAdder avoided = new LongAdder();
  private final LongAdder falsePositives = new LongAdder();
  private final LongAdder found = new LongAdder();
  private final LongAdder unguarded = new LongAdder();
  private volatile Duration commitWindow = DEFAULT_COMMIT_WINDOW;
  private @Nullable BackgroundRebuilds background;

  private CacheGuard(Funnel<? super K> funnel, long expectedKeys, KeyMirror mirror) {
    this.funnel = Objects.requireNonNull(funnel, "funnel");
    this.mirror = Objects.requireNonNull(mirror, "mirror");
    this.rebuilder = new Rebuilder(mirror, Math.max(1, expectedKeys));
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
    return new CacheGuard<>(funnel, expectedKeys, mirror);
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
   * Has a daemon thread arm the guard now, and rebuild it whenever {@link #needsRebuild} is true,
   * until it is closed. A scan that fails is logged, shows in {@link #stats}, and is retried after
   * a pause that doubles from a second to a minute.
   *
   * @return this guard
   * @throws IllegalStateException if the guard is already running
   */
  public CacheGuard<K> start(KeySource<K> scan) {
    return start(ChronoUnit.FOREVER.getDuration(), scan);
  }

  /**
   * As {@link #start(KeySource)}, and also replaces a filter that is older than {@code interval}.
   * That bounds how long a row stays hidden if its writer did not tell the guard.
   *
   * @throws IllegalArgumentException unless the interval is positive
   */
  public synchronized CacheGuard<K> start(Duration interval, KeySource<K> scan) {
    if (interval.compareTo(Duration.ZERO) <= 0) {
      throw new IllegalArgumentException("The interval must be positive, but is " + interval + ".");
    }
    if (background != null) {
      throw new IllegalStateException("This guard is already running. Close it first.");
    }
    background = new BackgroundRebuilds(rebuilder, hashed(scan::forEachKey), interval, CHECK_EVERY);
    background.start();
    return this;
  }

  /** Waits until the guard is armed, and returns false if the timeout passes first. */
  public boolean awaitArmed(Duration timeout) throws InterruptedException {
    long began = System.nanoTime();
    while (rebuilder.status().state() != State.ARMED) {
      if (Duration.ofNanos(System.nanoTime() - began).compareTo(timeout) >= 0) {
        return false;
      }
      Thread.sleep(10);
    }
    return true;
  }

  /**
   * Returns false if the row definitely does not exist. The guard does not learn what the store
   * says after a true, so prefer {@link #load(Object, StoreCall)} if you watch {@link
   * Stats#observedFpp}.
   */
  public boolean mightExist(K key) {
    Answer answer = lookUp(key);
    if (answer == Answer.NOT_READY) {
      unguarded.increment();
    }
    return answer != Answer.ABSENT;
  }

  /**
   * Runs a query, unless the row definitely does not exist. The result is then an empty {@code
   * Optional} if the query is declared to return one, and otherwise null.
   *
   * @param query reads the row, and gives null or an empty {@code Optional} if there is none
   */
  @SuppressWarnings("unchecked") // The empty result is of the query's own return type.
  public <V, E extends Exception> @Nullable V load(K key, @Nullable StoreCall<@Nullable V, E> query)
      throws E {
    Objects.requireNonNull(query, "query");
    Answer answer = lookUp(key);
    return answer == Answer.ABSENT ? (V) MissingRows.resultOf(query) : tally(answer, query.call());
  }

  /** For Kotlin, as {@link #load(Object, StoreCall)}. A skipped query always gives null. */
  public <V> @Nullable V load(K key, Callable<@Nullable V> query) throws Exception {
    Answer answer = lookUp(key);
    return answer == Answer.ABSENT ? null : tally(answer, query.call());
  }

  /** As {@link #load(Object, StoreCall)}, with a result that is never null. */
  public <V> Optional<V> loadOptional(K key, Supplier<Optional<V>> query) {
    Answer answer = lookUp(key);
    return answer == Answer.ABSENT ? Optional.empty() : tally(answer, query.get());
  }

  /** As {@link #load(Object, StoreCall)}, for a query whose future gives null for a missing row. */
  public <V extends @Nullable Object> CompletableFuture<@Nullable V> loadAsync(
      K key, Supplier<? extends CompletionStage<V>> query) {
    return loadAsyncOr(key, query, null);
  }

  /**
   * As {@link #load(Object, StoreCall)}, for a query whose future gives an empty optional for a
   * missing row.
   */
  public <V> CompletableFuture<Optional<V>> loadOptionalAsync(
      K key, Supplier<? extends CompletionStage<Optional<V>>> query) {
    return loadAsyncOr(key, query, Optional.empty());
  }

  private <V extends @Nullable Object> CompletableFuture<V> loadAsyncOr(
      K key, Supplier<? extends CompletionStage<V>> query, @Nullable V missing) {
    Answer answer = lookUp(key);
    return answer == Answer.ABSENT
        ? CompletableFuture.completedFuture(missing)
        : query.get().thenApply(row -> tally(answer, row)).toCompletableFuture();
  }

  /** Guards a loader that gives null for a missing row. */
  @SuppressWarnings("NullAway") // It does not read the @Nullable in a type argument.
  public <V> Function<K, @Nullable V> wrap(Function<? super K, ? extends @Nullable V> loader) {
    return wrapOr(loader, null);
  }

  /** Guards a lambda, which gives null or an empty {@code Optional} for a missing row. */
  @SuppressWarnings("unchecked") // The empty result is of the loader's own return type.
  public <V> Function<K, @Nullable V> wrap(Loader<? super K, ? extends @Nullable V> loader) {
    return wrapOr(loader, (V) MissingRows.resultOf(loader));
  }

  private <V extends @Nullable Object> Function<K, V> wrapOr(
      Function<? super K, ? extends V> loader, @Nullable V missing) {
    Objects.requireNonNull(loader, "loader");
    return key -> {
      Answer answer = lookUp(key);
      return answer == Answer.ABSENT ? missing : tally(answer, loader.apply(key));
    };
  }

  /** Guards a loader that gives an empty optional for a missing row. */
  public <V> Function<K, Optional<V>> wrapOptional(Function<? super K, Optional<V>> loader) {
    return wrapOr(loader, Optional.empty());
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
    Objects.requireNonNull(key, "key");
    boolean mayBeGone = true;
    try {
      mayBeGone = delete.call();
      return mayBeGone;
    } finally {
      if (mayBeGone) {
        mirror.addStale(1);
      }
    }
  }

  /** For Kotlin, as {@link #delete(Object, StoreCall)}. */
  public boolean delete(K key, Callable<Boolean> delete) throws Exception {
    return delete(key, delete::call);
  }

  /** Returns a handle through which one transaction reports its writes and its commit. */
  public GuardTransaction<K> begin() {
    return new GuardTransaction<>(this::hash, new Writes(mirror, commitWindow));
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
   * Returns whether the guard is not armed, is over its capacity, or has more than a tenth of its
   * keys stale.
   */
  public boolean needsRebuild() {
    return Rebuilder.isDue(rebuilder.status());
  }

  /** Returns the present figures. Look-ups that threw are not counted. */
  public Stats stats() {
    KeyMirror.Status status = rebuilder.status();
    return new Stats(
        avoided.sum(),
        falsePositives.sum(),
        found.sum(),
        unguarded.sum(),
        status.state(),
        status.capacity(),
        Rebuilder.fill(status),
        status.staleKeys(),
        rebuilder.rebuilds(),
        rebuilder.failures(),
        rebuilder.lastFailure());
  }

  /** Stops the thread of {@link #start}. The guard goes on answering and counting writes. */
  @Override
  public synchronized void close() {
    if (background != null) {
      background.close();
      background = null;
    }
  }

  private Answer lookUp(K key) {
    Answer answer = mirror.lookUp(hash(key));
    if (answer == Answer.ABSENT) {
      avoided.increment();
    }
    return answer;
  }

  /** Counts a look-up that reached the store, and returns its result. */
  private <V extends @Nullable Object> V tally(Answer answer, V row) {
    if (answer == Answer.NOT_READY) {
      unguarded.increment();
    } else {
      (MissingRows.isMissing(row) ? falsePositives : found).increment();
    }
    return row;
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
