package io.bloomkit.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bloomkit.counting.KeyMirror;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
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
final class InsertRegister {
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

  InsertRegister(Catalog catalog, ScheduledExecutorService chores, Timing timing) {
    this.catalog = catalog;
    this.chores = chores;
    this.timing = timing;
  }

  KeyMirror.Write begin(long hash) {
    Insert insert = new Insert(hash);
    insert.enlist();
    unsettled.add(insert);
    keepBeating();
    return insert;
  }

  /** Passes on the hash of every registered insert, and deletes those that have run out. */
  void forEach(long now, LongConsumer hashes) {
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
        unsettled.forEach(insert -> insert.maintain(epoch));
      }
    } catch (SharedFilterException | IllegalArgumentException e) {
      // The next beat tries again. Until then, an outage must not let old inserts pile up.
      unsettled.removeIf(Insert::isPastDoubt);
    } finally {
      beating.set(false);
      keepBeating();
    }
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

    /** Long enough that the doubt is covered however late between two prolongings it begins. */
    private Call timed(String operation) {
      long millis = timing.doubt().plus(prolongEvery().multipliedBy(2)).toMillis();
      return catalog.operation(operation).add(field).add(millis);
    }

    private Duration prolongEvery() {
      return timing.doubt().dividedBy(10);
    }

    /** Registers, and counts the key in the serving generation and in one that is being built. */
    void enlist() {
      epoch = Entry.NO_EPOCH;
      prolongedAt = System.nanoTime();
      Entry registered = catalog.run(timed("register"));
      Set<Long> counted = new HashSet<>();
      Entry entry = catalog.tidy(registered);
      while (entry.epoch() == registered.epoch() && !countIn(entry, counted)) {
        Entry tried = entry;
        entry = catalog.read();
        if (Objects.equals(entry.serving(), tried.serving())) {
          // No switch, so the shard is lost. It never answers again, and fails any build.
          break;
        }
      }
      if (entry.epoch() != registered.epoch()) {
        enlist();
        return;
      }
      epoch = registered.epoch();
    }

    /** Returns false if a shard was missing. */
    private boolean countIn(Entry entry, Set<Long> counted) {
      Generation serving = entry.serving();
      Generation next = entry.next();
      if (serving == null && entry.epoch() != epochWithoutStrays) {
        catalog.deleteStrays();
        epochWithoutStrays = entry.epoch();
      }
      boolean inServing = serving == null || countIn(catalog.live(serving), counted);
      boolean inNext = next == null || !entry.accepting() || countIn(catalog.staged(next), counted);
      return inServing && inNext;
    }

    private boolean countIn(Shards shards, Set<Long> counted) {
      long id = shards.generation().id();
      return counted.contains(id)
          || (KeyBatch.of(KeyBatch.Operation.PUT, hash).runOn(shards) && counted.add(id));
    }

    boolean isPastDoubt() {
      return ended && System.nanoTime() - endedAt > timing.doubt().toNanos();
    }

    void maintain(long currentEpoch) {
      if (isPastDoubt()) {
        unsettled.remove(this);
        catalog.run(catalog.operation("unregister").add(field));
      } else if (!isCountedIn(currentEpoch)) {
        enlist();
      } else if (!ended && System.nanoTime() - prolongedAt > prolongEvery().toNanos()) {
        long began = System.nanoTime();
        if (catalog.run(timed("prolong")).done()) {
          prolongedAt = began;
        } else {
          enlist();
        }
      }
    }

    private boolean isCountedIn(long currentEpoch) {
      return epoch != Entry.NO_EPOCH && epoch == currentEpoch;
    }

    @Override
    public void finish(boolean confirmed) {
      endedAt = System.nanoTime();
      ended = true;
      try {
        if (confirmed) {
          settle();
        } else if (!catalog.run(timed("prolong")).done()) {
          enlist();
        }
      } catch (RuntimeException e) {
        // The store's outcome stands, and the caller must see that one. The beats take over.
      }
    }

    private void settle() {
      Call unregister = catalog.operation("unregister").add(field);
      Entry entry = catalog.run(unregister);
      if (!entry.done() || !isCountedIn(entry.epoch())) {
        // Redis had forgotten this insert, so a rebuild may have missed the row. Any later one
        // will find it in the store.
        enlist();
        catalog.run(unregister);
      }
      unsettled.remove(this);
    }
  }
}
