package io.bloomkit.redis.internal.guard;

import static io.bloomkit.counting.internal.KeyMirror.UNKNOWN_KEYS;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.LOOK_UP;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.PUT;
import static io.bloomkit.redis.internal.store.KeyBatch.Operation.REMOVE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bloomkit.Funnel;
import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.internal.KeyMirror.Answer;
import io.bloomkit.counting.internal.KeyMirror.Removal;
import io.bloomkit.counting.internal.KeyMirror.Status;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.hash.OldKeys;
import io.bloomkit.internal.layout.Fill;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.CatalogEntry;
import io.bloomkit.redis.internal.store.Generation;
import io.bloomkit.redis.internal.store.KeyBatch;
import io.bloomkit.redis.internal.store.Shards;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * A guard's serving filter, and the one that is being built. Every method throws if Redis cannot be
 * reached. Thread-safe.
 */
final class GuardFilters {
  /** A sample of this size gives the number of keys to about 1.2%. */
  private static final int SAMPLE_WORDS = 4096;

  private static final double SAMPLE_MARGIN = 1.08;

  /** Each status checks this many shards. Look-ups find a lost one among the others. */
  private static final int SHARDS_CHECKED = 64;

  private final Catalog catalog;
  private final Funnel<?> funnel;
  private final OldKeys oldKeys;
  private volatile long epochWithoutStrays = CatalogEntry.NO_EPOCH;
  private volatile long lostGeneration;

  /** The {@code nanoTime} until which no client can have given up on Redis unnoticed. */
  private volatile long trustedUntil = System.nanoTime();

  GuardFilters(Catalog catalog, Funnel<?> funnel) {
    this.funnel = funnel;
    this.oldKeys = OldKeys.of(funnel);
    this.catalog = catalog;
  }

  Answer lookUp(long hash) {
    if (System.nanoTime() - trustedUntil >= 0 && !renewTrust()) {
      return Answer.NOT_READY;
    }
    KeyBatch key = KeyBatch.of(LOOK_UP, hash);
    Shards shards = catalog.lastSeenServing();
    if (shards == null || !key.sendTo(shards)) {
      Shards tried = shards;
      shards = catalog.serving();
      if (shards == null) {
        return Answer.NOT_READY;
      } else if (tried != null && tried.generation().id() == shards.generation().id()) {
        lostGeneration = tried.generation().id();
        return Answer.NOT_READY;
      } else if (!key.sendTo(shards)) {
        return Answer.NOT_READY;
      }
    }
    return key.tally() == 1 || isInDoubt(hash, shards) ? Answer.MAYBE : Answer.ABSENT;
  }

  /** Reading the entry suspends the guard if a client is overdue. */
  private boolean renewTrust() {
    long asked = System.nanoTime();
    CatalogEntry entry = catalog.read();
    long millis = catalog.client().timing().silence().toMillis();
    if (entry.firstDeadline() != 0) {
      millis = Math.min(millis, entry.firstDeadline() - entry.now());
    }
    trustedUntil = asked + MILLISECONDS.toNanos(millis);
    return millis > 0;
  }

  /** Whether 1.0.0, or another funnel of this name, may have given the key another hash. */
  private boolean isInDoubt(long hash, Shards shards) {
    Header header = shards.generation().header();
    return (oldKeys.affects(hash) && header.holdsOldKeys()) || header.objectionTo(funnel) != null;
  }

  /**
   * Counts keys that have just been registered, in the serving generation and in one that is being
   * built. Returns false if the entry was lost meanwhile, and they must be registered again.
   */
  boolean count(long[] hashes, CatalogEntry registered) {
    if (LongStream.of(hashes).anyMatch(hash -> hash == UNKNOWN_KEYS)) {
      // That leaves no filter to count the other keys in.
      return suspend(State.BULK_WRITE).epoch() == registered.epoch();
    }
    // A batch sends a key only until a shard has taken it, so no generation gets one twice.
    Map<Long, KeyBatch> batches = new HashMap<>();
    // A shard that is not trusted now may be again, if it moves back to its node.
    Predicate<Shards> count =
        shards ->
            batches
                .computeIfAbsent(
                    shards.generation().id(), id -> new KeyBatch(PUT, hashes, hashes.length))
                .sendTo(shards.withAnyStamp());
    CatalogEntry entry = catalog.tidy(registered);
    while (entry.epoch() == registered.epoch() && !countIn(entry, count)) {
      CatalogEntry tried = entry;
      entry = catalog.read();
      if (Objects.equals(entry.serving(), tried.serving())) {
        // No switch, so the shard is lost. It never answers again, and fails any build.
        break;
      }
    }
    return entry.epoch() == registered.epoch();
  }

  /** Returns false if a shard was missing. */
  private boolean countIn(CatalogEntry entry, Predicate<Shards> count) {
    Generation serving = entry.serving();
    Generation next = entry.next();
    if (serving == null) {
      deleteStraysOnce(entry);
    }
    boolean inServing = serving == null || count.test(catalog.live(serving));
    boolean inNext = next == null || !entry.accepting() || count.test(catalog.building(next));
    return inServing && inNext;
  }

  private void deleteStraysOnce(CatalogEntry entry) {
    if (entry.epoch() != epochWithoutStrays) {
      catalog.deleteStrays();
      epochWithoutStrays = entry.epoch();
    }
  }

  Removal uncount(long generation, long[] deleted) {
    Shards shards = catalog.lastSeenServing();
    if (shards == null || shards.generation().id() != generation) {
      return Removal.SKIPPED;
    }
    long[] hashes = LongStream.of(deleted).filter(hash -> !isInDoubt(hash, shards)).toArray();
    for (int from = 0; from < hashes.length; from += KeyBatch.CAPACITY) {
      int count = Math.min(KeyBatch.CAPACITY, hashes.length - from);
      KeyBatch batch = new KeyBatch(REMOVE, Arrays.copyOfRange(hashes, from, from + count), count);
      if (!batch.sendTo(shards)) {
        // Lets the next transaction begin with the right generation.
        catalog.read();
        return Removal.SKIPPED;
      } else if (batch.tally() < count) {
        return Removal.KEY_WAS_ABSENT;
      }
    }
    return Removal.DONE;
  }

  CatalogEntry suspend(State reason) {
    CatalogEntry entry;
    do {
      entry = catalog.send(catalog.operation("suspend").add(reason.name().getBytes(US_ASCII)));
      catalog.tidy(entry);
    } while (!entry.done());
    deleteStraysOnce(entry);
    return entry;
  }

  Status status() {
    CatalogEntry entry = catalog.tidy(catalog.send(catalog.operation("sweep")));
    for (Generation serving = entry.serving(); serving != null; serving = entry.serving()) {
      Shards shards = catalog.live(serving);
      int first = ThreadLocalRandom.current().nextInt(serving.shards());
      boolean lost = serving.id() == lostGeneration || !shards.areThere(first, SHARDS_CHECKED);
      Fill fill = lost ? null : shards.estimateFill(SAMPLE_WORDS);
      if (fill != null) {
        Header header = serving.header();
        long capacity = header.expectedKeys();
        double margin = serving.layout().words() <= SAMPLE_WORDS ? 1 : SAMPLE_MARGIN;
        boolean full = fill.exceeds((long) (margin * (double) capacity), header.fpp());
        // An earlier release did not record when it built a filter, so that counts as long ago.
        String[] built = Objects.requireNonNullElse(entry.built(), "0:0").split(":", -1);
        long begun = Long.parseLong(built[0]);
        return new Status(
            State.ARMED,
            serving.id(),
            capacity,
            fill.keys(),
            full,
            entry.staleKeys(),
            Duration.ofMillis(entry.now() - begun),
            Duration.ofMillis(Long.parseLong(built[1]) - begun));
      }
      entry = catalog.read();
      if (serving.equals(entry.serving())) {
        lostGeneration = serving.id();
        return Status.unarmed(State.NO_FILTER);
      }
    }
    String suspension = entry.suspension();
    return Status.unarmed(
        Arrays.stream(State.values())
            .filter(state -> suspension != null && suspension.startsWith(state + ":"))
            .findAny()
            .orElse(State.NO_FILTER));
  }
}
