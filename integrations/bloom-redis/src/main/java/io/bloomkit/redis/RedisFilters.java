package io.bloomkit.redis;

import io.bloomkit.BloomView;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.counting.CacheGuard;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.redis.internal.guard.SharedMirror;
import io.bloomkit.redis.internal.store.Build;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.Client;
import io.bloomkit.redis.internal.store.FilterName;
import io.bloomkit.redis.internal.store.FilterType;
import io.bloomkit.redis.internal.store.Generation;
import io.bloomkit.redis.internal.store.Losses;
import io.bloomkit.redis.internal.store.OpenFilter;
import io.bloomkit.redis.internal.store.Upload;
import io.bloomkit.redis.internal.wire.Providers;
import io.bloomkit.redis.internal.wire.Timers;
import io.bloomkit.redis.internal.wire.Timing;
import io.bloomkit.redis.internal.wire.Transport;
import java.lang.ref.Cleaner;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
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
  private static final long END_OF_9999 = 253_402_300_799L;
  private static final Cleaner UNCLOSED_GUARDS = Cleaner.create();

  private final Client client;
  private final Set<CacheGuard<?>> guards;
  private final boolean toleratesLostWrites;

  RedisFilters(Supplier<ConnectionProvider> connections, Timing timing) {
    this.client =
        new Client(
            new Transport(connections, timing.timeout()),
            timing,
            Timers.executor("bloomkit-redis-chores", 4),
            Timers.queue("bloomkit-redis-lookups", 32));
    this.guards = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    this.toleratesLostWrites = false;
  }

  private RedisFilters(RedisFilters strict) {
    this.client = strict.client;
    this.guards = strict.guards;
    this.toleratesLostWrites = true;
  }

  /** As {@link #connect(URI, Duration)}, with a timeout of 2 seconds. */
  public static RedisFilters connect(URI server) {
    return connect(server, Timing.DEFAULT.timeout());
  }

  /**
   * Uses one server, which must be the primary. Connections are opened as calls need them.
   *
   * @param server {@code redis://[[user]:password@]host:port[/db]}, or {@code rediss://} for TLS
   * @param timeout the longest wait for each of a free connection, a new one and a reply
   */
  public static RedisFilters connect(URI server, Duration timeout) {
    return connect(server, timeout, null);
  }

  /**
   * As {@link #connect(URI, Duration)}. Under TLS it takes these certificates, or the JVM's if
   * null.
   */
  public static RedisFilters connect(URI server, Duration timeout, @Nullable SSLContext tls) {
    return new RedisFilters(
        () -> Providers.toServer(server, timeout, tls), Timing.withTimeout(timeout));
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
    return connectToCluster(seeds, timeout, null);
  }

  /** As {@link #connect(URI, Duration, SSLContext)}, for a cluster. */
  public static RedisFilters connectToCluster(
      List<URI> seeds, Duration timeout, @Nullable SSLContext tls) {
    return new RedisFilters(Providers.toCluster(seeds, timeout, tls), Timing.withTimeout(timeout));
  }

  /**
   * Uses connections that the caller has set up, as for Sentinel or client certificates, and closes
   * them in {@link #close}. They must lead to primaries, and their timeout is taken to be 2
   * seconds. Under TLS, it is their settings that must check the host name.
   */
  public static RedisFilters over(ConnectionProvider connections) {
    Objects.requireNonNull(connections, "connections");
    return new RedisFilters(() -> connections, Timing.DEFAULT);
  }

  /**
   * Returns a view whose filters go on answering after a restart, a failover, resharding or an
   * eviction, where others throw {@link FilterLostException}. <b>A key that Redis lost in the event
   * then answers "no", and can be won a second time.</b> A filter that is gone altogether is still
   * an error, and guards are not affected. Closing the view or this object closes both.
   */
  public RedisFilters toleratingLostWrites() {
    return new RedisFilters(this);
  }

  /**
   * Opens a standard filter, and first creates it empty if there is none. Any number of clients may
   * race to do so. Where an empty filter would be wrong, as after Redis has lost everything, use
   * {@link #open}. A filter that has been rebuilt or replaced since is opened too, if its capacity
   * and its rate are at least as good as those asked for.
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
    Header header = Generation.header(Variant.STANDARD, funnel, expectedKeys, fpp, seed);
    return new SharedFilter.Standard<>(funnel, createStored(name, header, funnel));
  }

  /** As {@link #create(String, Funnel, long, double)}, for a counting filter. */
  public <T> SharedCountingFilter<T> createCounting(
      String name, Funnel<? super T> funnel, long expectedKeys, double fpp) {
    return createCounting(name, funnel, expectedKeys, fpp, Header.DEFAULT_SEED);
  }

  /** As {@link #create(String, Funnel, long, double, long)}, for a counting filter. */
  public <T> SharedCountingFilter<T> createCounting(
      String name, Funnel<? super T> funnel, long expectedKeys, double fpp, long seed) {
    Header header = Generation.header(Variant.COUNTING, funnel, expectedKeys, fpp, seed);
    return new SharedFilter.Counting<>(funnel, createStored(name, header, funnel));
  }

  /**
   * Opens an existing standard filter of any size.
   *
   * @throws FilterLostException if there is none
   */
  public <T> SharedBloomFilter<T> open(String name, Funnel<? super T> funnel) {
    return new SharedFilter.Standard<>(funnel, openStored(name, Variant.STANDARD, funnel));
  }

  /** As {@link #open}, for a counting filter. */
  public <T> SharedCountingFilter<T> openCounting(String name, Funnel<? super T> funnel) {
    return new SharedFilter.Counting<>(funnel, openStored(name, Variant.COUNTING, funnel));
  }

  /**
   * Uploads a standard or a counting filter, from the heap or a mapped file, in place of whatever
   * the name holds. It may have another size, rate and seed. Open filters follow by themselves,
   * except for {@linkplain SharedCountingFilter removes}.
   *
   * <p>Keys that are put during this call are kept. <b>One that was put before it is kept only if
   * {@code contents} has it</b>, so to fill a filter from its source while writers go on, use
   * {@link SharedBloomFilter#rebuild}. If this throws, the name holds either the old contents or
   * the new, whole.
   *
   * @throws IllegalArgumentException if the filter is scalable, a snapshot, in the classic layout,
   *     or made with another funnel
   * @throws IllegalStateException if the name is being created, rebuilt or replaced by another call
   */
  public <T> void replace(String name, Funnel<? super T> funnel, BloomView<T> contents) {
    Upload.copy(
        contents,
        new FilterName(name),
        funnel,
        header -> Build.begin(catalog(name, header.variant(), funnel.id()), header));
  }

  /**
   * Has a standard or a counting filter answer again, on every client, after a restart, a failover
   * or resharding made it throw {@link FilterLostException}. Call it only when you know that no
   * write was lost, as right after a clean shutdown: <b>a key that was lost answers "no" from then
   * on</b>. Otherwise rebuild or replace it.
   *
   * @throws FilterLostException if the filter or one of its shards is gone altogether
   * @throws IllegalArgumentException if the name stands for a guard, which needs a rebuild
   */
  public void acceptContents(String name) {
    new Catalog(client, name, null).acceptContents();
  }

  /**
   * Has Redis delete a standard or a counting filter at this time, in place of any time set before.
   * A rebuild or a replacement keeps the time. From then on, open filters throw {@link
   * FilterLostException}, and {@code create} makes a new one that does not expire.
   *
   * @throws FilterLostException if there is no such filter
   * @throws IllegalArgumentException if the name stands for a guard, or the time is outside the
   *     years 1970 to 9999
   */
  public void expireAt(String name, Instant when) {
    Checks.inRange("the expiry, in seconds since 1970", when.getEpochSecond(), 1, END_OF_9999);
    new Catalog(client, name, null).expireAt(when.toEpochMilli());
  }

  /**
   * Deletes a filter or a guard, and returns whether there was one. Filters that are open on it
   * throw {@link FilterLostException} from then on, and guards pass look-ups through.
   */
  public boolean drop(String name) {
    return new Catalog(client, name, null).drop();
  }

  /**
   * Returns a cache guard that shares its filter with all guards of this name. A {@link
   * CacheGuard#rebuild} on any server arms them all. Where Redis has lost the filter, restarted or
   * failed over, look-ups pass through and {@link CacheGuard#needsRebuild} is true.
   *
   * <p>While Redis is unreachable, a guard can be created, look-ups pass through, and writes go
   * ahead. If it has missed inserts, all guards of the name pass look-ups through until those have
   * ended and a rebuild has followed. An open guard calls Redis four times a second, so close it.
   *
   * @param expectedKeys the least capacity
   * @throws IllegalArgumentException as {@link CacheGuard#create} does
   */
  public <K> CacheGuard<K> cacheGuard(
      String name, Funnel<? super K> funnel, long expectedKeys, double fpp) {
    SharedMirror mirror = mirror(name, funnel, expectedKeys, fpp);
    CacheGuard<K> guard = CacheGuard.over(funnel, expectedKeys, mirror);
    guards.add(guard);
    UNCLOSED_GUARDS.register(guard, () -> mirror.setOpen(false));
    return guard;
  }

  SharedMirror mirror(String name, Funnel<?> funnel, long expectedKeys, double fpp) {
    LongFunction<Header> headers =
        keys -> Generation.header(Variant.COUNTING, funnel, keys, fpp, Header.DEFAULT_SEED);
    // Refuses bad figures now, not at the first rebuild.
    Header unused = headers.apply(expectedKeys);
    return new SharedMirror(
        new Catalog(client, name, FilterType.guard(funnel.id())), headers, funnel);
  }

  /** Stops its guards and closes the connections. Redis keeps the filters. */
  @Override
  public void close() {
    List.of(guards.toArray(new CacheGuard<?>[0])).forEach(CacheGuard::close);
    client.chores().shutdownNow();
    client.lookUps().shutdown();
    client.transport().close();
  }

  private Catalog catalog(String name, Variant variant, String funnelId) {
    return new Catalog(client, name, FilterType.of(variant, funnelId));
  }

  private OpenFilter createStored(String name, Header header, Funnel<?> funnel) {
    Catalog catalog = catalog(name, header.variant(), header.funnelId());
    Generation serving = Build.createIfAbsent(catalog, header, toleratesLostWrites);
    Header found = serving.header();
    boolean enlarged =
        serving.filled()
            && found.seed() == header.seed()
            && found.expectedKeys() >= header.expectedKeys()
            && found.fpp() <= header.fpp();
    // The stored layout stands, so that a later release may size the same request differently.
    String difference =
        enlarged ? null : found.difference(header.with(header.variant(), found.parts()));
    if (difference != null) {
      throw new IllegalArgumentException(
          "%s exists, and is not the one asked for. Their %s. Use open to take it as it is."
              .formatted(catalog.name(), difference));
    }
    return new OpenFilter(catalog, serving, funnel, toleratesLostWrites);
  }

  private OpenFilter openStored(String name, Variant variant, Funnel<?> funnel) {
    Catalog catalog = catalog(name, variant, funnel.id());
    Generation serving = catalog.read().serving();
    if (serving == null) {
      throw Losses.missing(catalog.name());
    }
    return new OpenFilter(catalog, serving, funnel, toleratesLostWrites);
  }
}
