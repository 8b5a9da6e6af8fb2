package io.bloomkit.counting;

import io.bloomkit.Funnel;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stops look-ups of rows that do not exist before they reach the store.
 *
 * <p><b>Its "no" is safe only when every insert and every delete goes through it.</b> A row that
 * another server, a migration or a trigger inserts stays hidden until the next {@link #rebuild}.
 * For several servers, use the shared guard in bloom-redis. Also:
 *
 * <ul>
 *   <li>A key names at most one row, and keys that the store treats as equal must be equal to the
 *       funnel: a case-insensitive column needs {@code Funnels.caselessFunnel()}.
 *   <li>The calls given to {@link #insert} and {@link #delete} include their commit.
 *   <li>Each such call writes at most once: retry around the guard's method, never inside it.
 * </ul>
 *
 * <p>The guard mirrors the store and never the cache, so evictions do not concern it. Until a scan
 * has succeeded, it passes every look-up through. Every method is thread-safe.
 *
 * @param <K> the type of the keys
 */
public final class CacheGuard<K> {
  /**
   * A call to the store.
   *
   * @param <R> its result
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface StoreCall<R extends @Nullable Object, E extends Exception> {
    /** Runs the call. */
    R call() throws E;
  }

  /**
   * A scan of all keys in the store.
   *
   * @param <K> the type of the keys
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface Scan<K, E extends Exception> {
    /**
     * Passes on, before it returns, the key of every row that exists from its start to its end. It
     * must read current data, not a lagging replica or an earlier transaction's snapshot. It may
     * call {@code keys} from several threads.
     */
    void forEachKey(Consumer<K> keys) throws E;
  }

  /**
   * The look-ups since the guard was created.
   *
   * @param avoided those that never reached the store: the true negatives
   * @param falsePositives those that the filter let through and that found no row
   * @param found those that the filter let through and that found a row
   * @param unguarded those passed through because there was no filter yet
   */
  public record Stats(long avoided, long falsePositives, long found, long unguarded) {
    /** Returns FP / (FP + TN), or 0 if no missing row has been asked for. */
    public double observedFpp() {
      return falsePositives == 0
          ? 0
          : (double) falsePositives / (double) (falsePositives + avoided);
    }
  }

  private final Funnel<? super K> funnel;
  private final KeyMirror mirror;
  private final LongAdder avoided = new LongAdder();
  private final LongAdder falsePositives = new LongAdder();
  private final LongAdder found = new LongAdder();
  private final LongAdder unguarded = new LongAdder();

  private CacheGuard(Funnel<? super K> funnel, KeyMirror mirror) {
    this.funnel = Objects.requireNonNull(funnel, "funnel");
    this.mirror = Objects.requireNonNull(mirror, "mirror");
  }

  /**
   * Creates a guard whose filter lives in this JVM. Call {@link #rebuild} to arm it.
   *
   * @throws IllegalArgumentException as {@link CountingBloomFilter#create} does
   */
  public static <K> CacheGuard<K> create(Funnel<? super K> funnel, long expectedKeys, double fpp) {
    return new CacheGuard<>(funnel, new LocalMirror(expectedKeys, fpp, System::nanoTime));
  }

  /** Creates a guard whose filter lives elsewhere, as bloom-redis does. */
  public static <K> CacheGuard<K> over(Funnel<? super K> funnel, KeyMirror mirror) {
    return new CacheGuard<>(funnel, mirror);
  }

  /**
   * Returns null if the row definitely does not exist, and otherwise what {@code query} gives.
   *
   * @param query reads the row, and gives null if there is none
   */
  public <V, E extends Exception> @Nullable V load(K key, StoreCall<@Nullable V, E> query)
      throws E {
    KeyMirror.Answer answer = mirror.lookUp(hash(key));
    if (answer == KeyMirror.Answer.ABSENT) {
      avoided.increment();
      return null;
    }
    V row = query.call();
    if (answer == KeyMirror.Answer.NOT_READY) {
      unguarded.increment();
    } else {
      (row == null ? falsePositives : found).increment();
    }
    return row;
  }

  /** Guards a loader that gives null for a missing row. */
  @SuppressWarnings("NullAway") // It does not read the @Nullable in a type argument.
  public <V> Function<K, @Nullable V> wrap(Function<? super K, ? extends @Nullable V> loader) {
    Objects.requireNonNull(loader, "loader");
    return key -> load(key, () -> loader.apply(key));
  }

  /** Guards a loader that gives an empty optional for a missing row. */
  @SuppressWarnings("NullAway") // As above.
  public <V> Function<K, Optional<V>> wrapOptional(Function<? super K, Optional<V>> loader) {
    Objects.requireNonNull(loader, "loader");
    return key -> Optional.ofNullable(load(key, () -> loader.apply(key).orElse(null)));
  }

  /**
   * Counts the key, then runs an insert or an upsert and returns its result. If that throws, the
   * key stays counted, and rebuilds in the next ten minutes count it too, in case it commits late.
   */
  public <R extends @Nullable Object, E extends Exception> R insert(K key, StoreCall<R, E> insert)
      throws E {
    Objects.requireNonNull(insert, "insert");
    KeyMirror.Write write = mirror.beginInsert(hash(key));
    boolean confirmed = false;
    try {
      R result = insert.call();
      confirmed = true;
      return result;
    } finally {
      write.finish(confirmed);
    }
  }

  /**
   * Runs a delete, then uncounts the key if a row was deleted, and returns whether one was.
   *
   * @param delete must give true only if this very call deleted a row, as in {@code executeUpdate()
   *     > 0}
   */
  public <E extends Exception> boolean delete(K key, StoreCall<Boolean, E> delete) throws E {
    KeyMirror.Write write = mirror.beginDelete(hash(key));
    boolean deleted = false;
    try {
      deleted = delete.call();
      return deleted;
    } finally {
      write.finish(deleted);
    }
  }

  /** As {@link #rebuild(long, Scan)}, at the present capacity. */
  public <E extends Exception> void rebuild(Scan<K, E> scan) throws E {
    rebuild(mirror.expectedKeys(), scan);
  }

  /**
   * Fills a new filter from a scan, on this thread, and then swaps it in atomically. Look-ups and
   * writes go on meanwhile. If the scan throws, the guard stays as it was.
   *
   * @throws IllegalStateException if another rebuild is running
   */
  public <E extends Exception> void rebuild(long expectedKeys, Scan<K, E> scan) throws E {
    AtomicBoolean scanning = new AtomicBoolean(true);
    try (KeyMirror.Rebuild rebuild = mirror.beginRebuild(expectedKeys)) {
      scan.forEachKey(
          key -> {
            rebuild.add(hash(key));
            if (!scanning.get()) {
              throw new IllegalStateException(
                  "The scan returned before it had passed on every key, so rows may be hidden."
                      + " Rebuild with a scan that waits for its work.");
            }
          });
      scanning.set(false);
      rebuild.commit();
    }
  }

  /**
   * Returns whether there is no filter yet, or rows and stuck counters have filled it past its
   * capacity. It reads the whole filter.
   */
  public boolean needsRebuild() {
    return mirror.needsRebuild();
  }

  /** Returns the counts of look-ups so far. Those that threw are not counted. */
  public Stats stats() {
    return new Stats(avoided.sum(), falsePositives.sum(), found.sum(), unguarded.sum());
  }

  private long hash(K key) {
    return funnel.hash(Objects.requireNonNull(key, "key"));
  }
}
