package io.bloomkit.redis.internal.guard;

import static io.bloomkit.redis.internal.store.CatalogEntry.NO_EPOCH;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomkit.counting.internal.PendingInserts;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.CatalogEntry;
import io.bloomkit.redis.internal.wire.Call;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import redis.clients.jedis.Protocol;

/*
 * An insert registers itself and reads the catalog entry in one step. A rebuild opens its generation
 * to inserts and then reads the register. So one of the two sees the other.
 *
 * The register is part of the entry, so neither can be lost without the other. An entry that is new,
 * or may have gone back in time, has a new epoch, which tells clients to register their inserts again.
 */

/** The pending inserts of all of a guard's clients, in Redis. Thread-safe. */
final class InsertRegister {
  private static final String PREFIX = "insert:";
  private static final int HASH_DIGITS = 16;

  /** The most inserts for one call. */
  static final int PAGE = 1000;

  /** An insert that has begun, with an id that no other has. */
  static final class Insert {
    final long hash;
    private final byte[] id;

    /** The epoch in which it was both registered and counted. */
    volatile long epoch = NO_EPOCH;

    volatile long prolongedAt;

    Insert(long hash, String uniqueSuffix) {
      this.hash = hash;
      this.id = (HexFormat.of().toHexDigits(hash) + ":" + uniqueSuffix).getBytes(US_ASCII);
    }
  }

  private final Catalog catalog;
  private final GuardFilters filters;

  InsertRegister(Catalog catalog, GuardFilters filters) {
    this.catalog = catalog;
    this.filters = filters;
  }

  /** Returns the entry's epoch, and starts one if the entry is lost. */
  long epoch() {
    return send("register", List.of(), Duration.ZERO).epoch();
  }

  /** Registers running inserts, and counts their keys. */
  void register(List<Insert> inserts, Duration timeToLive) {
    for (Insert insert : inserts) {
      insert.epoch = NO_EPOCH;
      insert.prolongedAt = System.nanoTime();
    }
    long[] hashes = inserts.stream().mapToLong(insert -> insert.hash).toArray();
    CatalogEntry entry;
    do {
      entry = send("register", inserts, timeToLive);
    } while (!filters.count(hashes, entry));
    for (Insert insert : inserts) {
      insert.epoch = entry.epoch();
    }
  }

  void prolong(List<Insert> inserts, Duration timeToLive) {
    long began = System.nanoTime();
    if (send("prolong", inserts, timeToLive).done()) {
      inserts.forEach(insert -> insert.prolongedAt = began);
    } else {
      register(inserts, timeToLive);
    }
  }

  /** Leaves them pending for the window. Returns false if Redis had forgotten any of them. */
  boolean end(List<Insert> inserts, Duration window) {
    CatalogEntry entry = send("end", inserts, window);
    return entry.done() && inserts.stream().allMatch(insert -> insert.epoch == entry.epoch());
  }

  private CatalogEntry send(String operation, List<Insert> inserts, Duration timeToLive) {
    Call call = catalog.operation(operation).add(millis(timeToLive));
    inserts.forEach(insert -> call.add(insert.id));
    return catalog.send(call);
  }

  private static long millis(Duration duration) {
    return duration.plusNanos(999_999).toMillis();
  }

  /** Registers inserts that have ended, and counts their keys. */
  void registerEnded(PendingInserts inserts, Duration window) {
    LongStream.Builder all = LongStream.builder();
    inserts.forEach((hash, count) -> LongStream.range(0, count).forEach(i -> all.add(hash)));
    registerEnded(all.build().toArray(), window);
  }

  void registerEnded(long[] hashes, Duration window) {
    for (int from = 0; from < hashes.length; from += PAGE) {
      long[] page = Arrays.copyOfRange(hashes, from, Math.min(hashes.length, from + PAGE));
      Call call;
      do {
        call = catalog.operation("register-ended").add(millis(window));
        for (long hash : page) {
          call.add(HexFormat.of().toHexDigits(hash).getBytes(US_ASCII));
        }
      } while (!filters.count(page, catalog.send(call)));
    }
  }

  /** Passes on every insert whose deadline is not before {@code now} on the server's clock. */
  void forEach(long now, PendingInserts.Visitor visitor) {
    String cursor = "0";
    do {
      Call scan = Call.of(Protocol.Command.HSCAN, catalog.name().catalogKey());
      scan.add(cursor.getBytes(US_ASCII));
      scan.add(Protocol.Keyword.MATCH).add((PREFIX + "*").getBytes(US_ASCII));
      scan.add(Protocol.Keyword.COUNT).add(PAGE);
      List<?> reply = (List<?>) catalog.client().transport().send(scan);
      cursor = text(reply.get(0));
      List<?> page = (List<?>) reply.get(1);
      for (int i = 0; i < page.size(); i += 2) {
        String[] deadlineAndCount = text(page.get(i + 1)).split(":", -1);
        if (Long.parseLong(deadlineAndCount[0]) >= now) {
          int start = PREFIX.length();
          visitor.visit(
              HexFormat.fromHexDigitsToLong(text(page.get(i)), start, start + HASH_DIGITS),
              deadlineAndCount.length == 1 ? 1 : Integer.parseInt(deadlineAndCount[1]));
        }
      }
    } while (!cursor.equals("0"));
  }

  private static String text(Object reply) {
    return new String((byte[]) reply, US_ASCII);
  }
}
