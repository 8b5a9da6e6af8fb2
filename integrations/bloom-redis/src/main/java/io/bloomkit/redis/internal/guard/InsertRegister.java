package io.bloomkit.redis.internal.guard;

import static io.bloomkit.redis.internal.store.KeyBatch.Operation.PUT;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bloomkit.counting.KeyMirror;
import io.bloomkit.redis.SharedFilterException;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.Entry;
import io.bloomkit.redis.internal.store.Generation;
import io.bloomkit.redis.internal.store.KeyBatch;
import io.bloomkit.redis.internal.store.Shards;
import io.bloomkit.redis.internal.store.Timing;
import io.bloomkit.redis.internal.wire.Call;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import redis.clients.jedis.Protocol;

/*
 * An insert registers itself and reads the catalog entry in one step; a rebuild opens its generation
 * to inserts and then reads the register. One of the two sees the other, so each row reaches the new
 * generation through its insert, through the register or, if it committed earlier, through the scan.
 *
 * The register is part of the entry, so neither can be lost without the other, and a new entry has a
 * new epoch. A client that sees one registers and counts its unsettled inserts again. Counting a row
 * twice only leaves a false positive.
 */

/** A guard's inserts that are in flight or may yet commit, on all servers. Thread-safe. */
public final class InsertRegister {
  private static final String PREFIX = "insert:";
  private static final int PAGE = 1000;

  private final Catalog catalog;
  private final ScheduledExecutorService chores;
  private final Timing timing;
  private final String client = UUID.randomUUID().toString();
  private final AtomicLong serials = new AtomicLong();
  private final Set<Insert> unsettled = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean beating = new AtomicBoolean();
  private volatile long epochWithoutStrays = Entry.NO_EPOCH;

  public InsertRegister(Catalog catalog, ScheduledExecutorService chores, Timing timing) {
    this.catalog = catalog;
    this.chores = chores;
    this.timing = timing;
  }

  public KeyMirror.Write begin(long hash) {
    Insert insert = new Insert(hash);
    enlist(List.of(insert));
    unsettled.add(insert);
    keepBeating();
    return insert;
  }

  /** Passes on the hash of every registered insert, and deletes those that have run out. */
  public void forEach(long now, LongConsumer hashes) {
    String cursor = "0";
    do {
      Call scan = Call.of(Protocol.Command.HSCAN, catalog.name().catalogKey());
      scan.add(cursor.getBytes(US_ASCII));
      scan.add(Protocol.Keyword.MATCH).add((PREFIX + "*").getBytes(US_ASCII));
      scan.add(Protocol.Keyword.COUNT).add(PAGE);
      List<?> reply = (List<?>) catalog.transport().run(scan);
      cursor = text(reply.get(0));
      readPage((List<?>) reply.get(1), now, hashes);
    } while (!cursor.equals("0"));
  }

  private void readPage(List<?> page, long now, LongConsumer hashes) {
    Call expire = catalog.operation("expire");
    for (int i = 0; i < page.size(); i += 2) {
      // Counted even so: its client may prolong it before the delete arrives.
      if (Long.parseLong(text(page.get(i + 1))) < now) {
        expire.add((byte[]) page.get(i));
      }
      int start = PREFIX.length();
      hashes.accept(HexFormat.fromHexDigitsToLong(text(page.get(i)), start, start + 16));
    }
    catalog.run(expire);
  }

  private static String text(Object reply) {
    return new String((byte[]) reply, US_ASCII);
  }

  private void keepBeating() {
    if (!unsettled.isEmpty() && beating.compareAndSet(false, true)) {
      Future<?> unused = chores.schedule(this::beat, timing.beat().toMillis(), MILLISECONDS);
    }
  }

  private void beat() {
    try {
      if (!unsettled.isEmpty()) {
        long epoch = catalog.run(catalog.operation("read")).epoch();
        // Running inserts are the likeliest to commit, so they must not queue behind failed ones.
        inPages(insert -> !insert.ended && !insert.isCountedIn(epoch), this::enlist);
        inPages(insert -> !insert.isPastDoubt() && !insert.isCountedIn(epoch), this::enlist);
        inPages(Insert::isDueToProlong, this::prolong);
        inPages(Insert::isPastDoubt, this::forget);
      }
    } catch (SharedFilterException | IllegalArgumentException e) {
      // The next beat tries again. Until then, an outage must not let old inserts pile up.
      unsettled.removeIf(Insert::isPastDoubt);
    } finally {
      beating.set(false);
      keepBeating();
    }
  }

  private void inPages(Predicate<Insert> wanted, Consumer<List<Insert>> action) {
    List<Insert> inserts = unsettled.stream().filter(wanted).toList();
    for (int from = 0; from < inserts.size(); from += PAGE) {
      action.accept(inserts.subList(from, Math.min(inserts.size(), from + PAGE)));
    }
  }

  private Entry run(String operation, List<Insert> inserts) {
    // Long enough that the doubt is covered however late between two prolongings it begins.
    long millis = timing.doubt().plus(prolongEvery().multipliedBy(2)).toMillis();
    Call call = catalog.operation(operation).add(millis);
    inserts.forEach(insert -> call.add(insert.field));
    return catalog.run(call);
  }

  private Duration prolongEvery() {
    return timing.doubt().dividedBy(10);
  }

  /** Registers, and counts the keys in the serving generation and in one that is being built. */
  private void enlist(List<Insert> inserts) {
    for (Insert insert : inserts) {
      insert.epoch = Entry.NO_EPOCH;
      insert.prolongedAt = System.nanoTime();
    }
    long[] hashes = inserts.stream().mapToLong(insert -> insert.hash).toArray();
    // A batch sends a key only until a shard has taken it, so no generation gets one twice.
    Map<Long, KeyBatch> batches = new HashMap<>();
    Predicate<Shards> count =
        shards ->
            batches
                .computeIfAbsent(
                    shards.generation().id(), id -> new KeyBatch(PUT, hashes, hashes.length))
                .runOn(shards);
    Entry registered = run("register", inserts);
    Entry entry = catalog.tidy(registered);
    while (entry.epoch() == registered.epoch() && !countIn(entry, count)) {
      Entry tried = entry;
      entry = catalog.read();
      if (Objects.equals(entry.serving(), tried.serving())) {
        // No switch, so the shard is lost. It never answers again, and fails any build.
        break;
      }
    }
    if (entry.epoch() == registered.epoch()) {
      inserts.forEach(insert -> insert.epoch = registered.epoch());
    } else {
      enlist(inserts);
    }
  }

  /** Returns false if a shard was missing. */
  private boolean countIn(Entry entry, Predicate<Shards> count) {
    Generation serving = entry.serving();
    Generation next = entry.next();
    if (serving == null && entry.epoch() != epochWithoutStrays) {
      catalog.deleteStrays();
      epochWithoutStrays = entry.epoch();
    }
    boolean inServing = serving == null || count.test(catalog.live(serving));
    boolean inNext = next == null || !entry.accepting() || count.test(catalog.staged(next));
    return inServing && inNext;
  }

  private void prolong(List<Insert> inserts) {
    long began = System.nanoTime();
    if (run("prolong", inserts).done()) {
      inserts.forEach(insert -> insert.prolongedAt = began);
    } else {
      enlist(inserts);
    }
  }

  private void forget(List<Insert> inserts) {
    inserts.forEach(unsettled::remove);
    run("unregister", inserts);
  }

  private final class Insert implements KeyMirror.Write {
    private final long hash;
    private final byte[] field;

    /** The epoch in which this was both registered and counted. */
    private volatile long epoch = Entry.NO_EPOCH;

    private volatile long prolongedAt;
    private volatile long endedAt;
    private volatile boolean ended;

    Insert(long hash) {
      this.hash = hash;
      String id = HexFormat.of().toHexDigits(hash) + ":" + client + ":" + serials.incrementAndGet();
      this.field = (PREFIX + id).getBytes(US_ASCII);
    }

    boolean isPastDoubt() {
      return ended && System.nanoTime() - endedAt > timing.doubt().toNanos();
    }

    boolean isDueToProlong() {
      return !ended && System.nanoTime() - prolongedAt > prolongEvery().toNanos();
    }

    boolean isCountedIn(long currentEpoch) {
      return epoch != Entry.NO_EPOCH && epoch == currentEpoch;
    }

    @Override
    public void finish(boolean confirmed) {
      endedAt = System.nanoTime();
      ended = true;
      try {
        if (confirmed) {
          settle();
        } else {
          prolong(List.of(this));
        }
      } catch (RuntimeException e) {
        // The store's outcome stands, and the caller must see that one. The beats take over.
      }
    }

    private void settle() {
      List<Insert> self = List.of(this);
      Entry entry = run("unregister", self);
      if (!entry.done() || !isCountedIn(entry.epoch())) {
        // Redis had forgotten this insert, so a rebuild may have missed the row. Any later one
        // will find it in the store.
        enlist(self);
        run("unregister", self);
      }
      unsettled.remove(this);
    }
  }
}
