package io.bloomkit.redis;

import io.bloomkit.BloomView;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.redis.internal.guard.InsertRegister;
import io.bloomkit.redis.internal.guard.SharedMirror;
import io.bloomkit.redis.internal.store.Builds;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.FilterName;
import io.bloomkit.redis.internal.store.FilterType;
import io.bloomkit.redis.internal.store.Generation;
import io.bloomkit.redis.internal.store.Handle;
import io.bloomkit.redis.internal.store.Losses;
import io.bloomkit.redis.internal.store.Timing;
import io.bloomkit.redis.internal.store.Upload;
import io.bloomkit.redis.internal.wire.Connections;
import io.bloomkit.redis.internal.wire.Timers;
import io.bloomkit.redis.internal.wire.Transport;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import redis.clients.jedis.providers.ConnectionProvider;

/**
 * The filters in one Redis or Valkey server or cluster, by name.
 *
 * <pre>{@code
 * try (RedisFilters redis = RedisFilters.connect(address)) {
 *   SharedBloomFilter<String> seen = redis.create("seen", Funnels.textFunnel(), 1_000_000, 0.01);
 *   seen.put("alpha");
 * }
 * }</pre>
 *
 * <p>Every method is thread-safe, and one instance serves a whole application. Any that needs Redis
 * may throw {@link SharedFilterException}. A name is any text of up to 1,024 bytes without braces.
 * One that stands for another variant or funnel is refused with an {@link
 * IllegalArgumentException}; unnamed custom funnels cannot be told apart, so name yours.
 */
public final class RedisFilters implements AutoCloseable {
  private final Transport transport;
  private final Timing timing;
  private final ScheduledExecutorService chores = Timers.executor("bloomkit-redis-chores", 2);
  private final Builds builds;

  RedisFilters(ConnectionProvider connections, Timing timing) {
    this.transport = new Transport(connections);
    this.timing = timing;
    this.builds = new Builds(chores, timing);
  }

  /** As {@link #connect(URI, Duration)}, with a timeout of 2 seconds. */
  public static RedisFilters connect(URI server) {
    return connect(server, Timing.DEFAULT.timeout());
  }

  /**
   * Uses one server, which must be the primary. Connections are opened as calls need them.
   *
   * @param server {@code redis://[user:password@]host:port[/db]}, or {@code rediss://} for TLS
   * @param timeout the longest wait for each of a free connection, a new one and a reply
   */
  public static RedisFilters connect(URI server, Duration timeout) {
    return new RedisFilters(
        Connections.toServer(server, timeout), Timing.DEFAULT.withTimeout(timeout));
  }

  /** As {@link #connectToCluster(List, Duration)}, with a timeout of 2 seconds. */
  public static RedisFilters connectToCluster(List<URI> seeds) {
    return connectToCluster(seeds, Timing.DEFAULT.timeout());
  }

  /**
   * Uses a cluster, and otherwise is as {@link #connect(URI, Duration)}.
   *
   * @param seeds some of its nodes. The first one's credentials and scheme are used for all.
   */
  public static RedisFilters connectToCluster(List<URI> seeds, Duration timeout) {
    return new RedisFilters(
        Connections.toCluster(seeds, timeout), Timing.DEFAULT.withTimeout(timeout));
  }

  /**
   * Uses connections that the caller has set up, as for Sentinel or client certificates, and closes
   * them in {@link #close}. They must lead to primaries. A guard takes their timeout to be 2
   * seconds.
   */
  public static RedisFilters over(ConnectionProvider connections) {
    return new RedisFilters(connections, Timing.DEFAULT);
  }

  /**
   * Opens a standard filter, and first creates it empty if there is none. Any number of clients may
   * race to do so. Where an empty filter would be wrong, as after Redis has lost everything, use
   * {@link #open}.
   *
   * @throws IllegalArgumentException as {@link io.bloomkit.Shape#of} does, or naming the figure in
   *     which an existing filter differs
   * @throws FilterLostException if only remains of the filter are there
   */
  public <T> SharedBloomFilter<T> create(
      String name, Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return create(name, funnel, expectedKeys, fpp, Header.DEFAULT_SEED);
  }

  /** As {@link #create(String, Funnel, long, double)}, with a seed other than the default, 0. */
  public <T> SharedBloomFilter<T> create(
      String name, Funnel<? super T> funnel, long expectedKeys, double fpp, long seed) {
    Header header = header(Variant.STANDARD, funnel, expectedKeys, fpp, seed);
    return new SharedFilter.Standard<>(funnel, createHandle(name, header));
  }

  /** As {@link #create(String, Funnel, long, double)}, for a counting filter. */
  public <T> SharedCountingFilter<T> createCounting(
      String name, Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return createCounting(name, funnel, expectedKeys, fpp, Header.DEFAULT_SEED);
  }

  /** As {@link #create(String, Funnel, long, double, long)}, for a counting filter. */
  public <T> SharedCountingFilter<T> createCounting(
      String name, Funnel<? super T> funnel, long expectedKeys, double fpp, long seed) {
    Header header = header(Variant.COUNTING, funnel, expectedKeys, fpp, seed);
    return new SharedFilter.Counting<>(funnel, createHandle(name, header));
  }

  /**
   * Opens an existing standard filter of any size.
   *
   * @throws FilterLostException if there is none
   */
  public <T> SharedBloomFilter<T> open(String name, Funnel<? super T> funnel) {
    return new SharedFilter.Standard<>(funnel, openHandle(name, Variant.STANDARD, funnel));
  }

  /** As {@link #open}, for a counting filter. */
  public <T> SharedCountingFilter<T> openCounting(String name, Funnel<? super T> funnel) {
    return new SharedFilter.Counting<>(funnel, openHandle(name, Variant.COUNTING, funnel));
  }

  /**
   * Uploads a standard or a counting filter, from the heap or a mapped file, in place of whatever
   * the name holds. It may have another size, rate and seed. Open filters follow by themselves.
   *
   * <p>The switch is one instant, shortly before this returns. Every call on any client takes
   * effect either before it, on the old contents, or after it, on the new. So <b>a key that is put
   * before this returns is kept only if {@code contents} has it</b>: put such keys again. If this
   * throws, the name holds either the old contents or the new, whole.
   *
   * @throws IllegalArgumentException if the filter is scalable, a snapshot, in the classic layout,
   *     or made with another funnel
   * @throws IllegalStateException if the name is being created or replaced by another call
   */
  public <T> void replace(String name, Funnel<? super T> funnel, BloomView<T> contents) {
    Upload.run(
        contents,
        new FilterName(name),
        funnel.id(),
        header -> builds.begin(catalog(name, header.variant(), funnel.id()), header));
  }

  /**
   * Has a standard or a counting filter answer again, on every client, after a restart, a failover
   * or resharding made it throw {@link FilterLostException}. Call it only when you know that no
   * write was lost, as right after a clean shutdown: <b>a key that was lost answers "no" from then
   * on</b>. Otherwise use {@link #replace}.
   *
   * @throws FilterLostException if the filter or one of its shards is gone altogether
   * @throws IllegalArgumentException if the name stands for a guard, which needs a rebuild
   */
  public void acceptContents(String name) {
    new Catalog(transport, new FilterName(name), null).acceptContents();
  }

  /**
   * Deletes a filter or a guard, and returns whether there was one. Filters that are open on it
   * throw {@link FilterLostException} from then on, and guards pass look-ups through.
   */
  public boolean drop(String name) {
    return new Catalog(transport, new FilterName(name), null).drop();
  }

  /**
   * Returns a cache guard that shares its filter with all guards of this name. A {@link
   * CacheGuard#rebuild} on any server arms them all. Where Redis has lost the filter, restarted or
   * failed over, look-ups pass through and {@link CacheGuard#needsRebuild} is true.
   *
   * <p>While Redis is unreachable, look-ups and inserts throw before they call the store, and
   * deletes go ahead. Once the store has been called, the caller gets its outcome whatever happens
   * to Redis.
   *
   * @param expectedKeys the capacity until a rebuild chooses another
   * @throws IllegalArgumentException as {@link CacheGuard#create} does
   */
  public <K> CacheGuard<K> cacheGuard(
      String name, Funnel<? super K> funnel, long expectedKeys, double fpp) {
    Catalog catalog = new Catalog(transport, new FilterName(name), FilterType.guard(funnel.id()));
    return CacheGuard.over(
        funnel,
        new SharedMirror(
            catalog,
            builds,
            new InsertRegister(catalog, chores, timing),
            timing.grace(),
            expectedKeys,
            keys -> header(Variant.COUNTING, funnel, keys, fpp, Header.DEFAULT_SEED)));
  }

  /** Closes the connections, after which its filters and guards are unusable. Redis keeps them. */
  @Override
  public void close() {
    chores.shutdownNow();
    transport.close();
  }

  private static Header header(
      Variant variant, Funnel<?> funnel, long keys, double fpp, long seed) {
    return new Header(
        variant, funnel.id(), seed, keys, fpp, Sizing.paired(Header.cells(variant), keys, fpp));
  }

  private Catalog catalog(String name, Variant variant, String funnelId) {
    return new Catalog(transport, new FilterName(name), FilterType.of(variant, funnelId));
  }

  private Handle createHandle(String name, Header header) {
    Catalog catalog = catalog(name, header.variant(), header.funnelId());
    Generation serving = builds.createIfAbsent(catalog, header);
    // The stored layout stands, so that a later release may size the same request differently.
    String difference =
        serving.header().difference(header.with(header.variant(), serving.header().parts()));
    if (difference != null) {
      throw new IllegalArgumentException(
          "%s exists, and is not the one asked for. Their %s. Use open to take it as it is."
              .formatted(catalog.name(), difference));
    }
    return new Handle(catalog, serving);
  }

  private Handle openHandle(String name, Variant variant, Funnel<?> funnel) {
    Catalog catalog = catalog(name, variant, funnel.id());
    Generation serving = catalog.read().serving();
    if (serving == null) {
      throw Losses.missing(catalog.name());
    }
    return new Handle(catalog, serving);
  }
}
