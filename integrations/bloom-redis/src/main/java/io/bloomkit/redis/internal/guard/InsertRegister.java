package io.bloomkit.redis.internal.guard;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.counting.internal.PendingInserts;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.CatalogEntry;
import io.bloomkit.redis.internal.wire.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import redis.clients.jedis.Protocol;

/*
 * An insert registers itself and reads the catalog entry in one step. A rebuild opens its generation
 * to inserts and then reads the register. So one of the two sees the other.
 *
 * The register is part of the entry, so neither can be lost without the other. An entry that is new,
 * or may have gone back in time, has a new epoch, which tells clients that their inserts are lost.
 */

/** The pending inserts and recent deletes of all of a guard's clients, in Redis. Thread-safe. */
final class InsertRegister {
  private static final String PREFIX = "insert:";
  private static final int HASH_DIGITS = 16;

  /** The most keys for one call of the script. */
  private static final int PAGE = 1000;

  private final Catalog catalog;

  InsertRegister(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Registers running inserts, and returns an entry from after all of them. */
  CatalogEntry register(String transaction, int first, long[] hashes, Duration timeToLive) {
    List<CatalogEntry> entries = send("register", transaction, first, hashes, timeToLive);
    return entries.get(entries.size() - 1);
  }

  /** Leaves them pending for the window. Returns false if Redis had forgotten any of them. */
  boolean end(String transaction, long[] hashes, Duration window) {
    return send("end", transaction, 0, hashes, window).stream().allMatch(CatalogEntry::done);
  }

  /** The inserts of a transaction are numbered, since several may be of one key. */
  private List<CatalogEntry> send(
      String operation, String transaction, int first, long[] hashes, Duration timeToLive) {
    return inPages(
        hashes.length,
        from -> catalog.operation(operation).add(millis(timeToLive)),
        i -> PREFIX + hex(hashes[i]) + ":" + transaction + "." + (first + i));
  }

  /**
   * Tells Redis that a client is there, and for how long it has inserts that Redis lacks.
   *
   * @param silence by when the client calls again, or zero if it never does
   */
  CatalogEntry heartbeat(String client, Duration silence, Duration unknownKeys) {
    Call call = catalog.operation("heartbeat").add(bytes(client)).add(millis(silence));
    call.add(bytes(hex(KeyMirror.UNKNOWN_KEYS) + ":" + client + ":0")).add(millis(unknownKeys));
    return catalog.send(call);
  }

  void noteDeletes(long[] hashes, long staleKeys) {
    long lag = millis(KeyMirror.DELETE_LAG);
    inPages(
        hashes.length,
        from -> catalog.operation("deleted").add(from == 0 ? staleKeys : 0).add(lag),
        i -> hex(hashes[i]));
  }

  boolean wasJustDeleted(long hash) {
    return catalog.send(catalog.operation("was-deleted").add(bytes(hex(hash)))).done();
  }

  private List<CatalogEntry> inPages(
      int count, IntFunction<Call> start, IntFunction<String> argument) {
    List<Call> calls = new ArrayList<>();
    for (int from = 0; from < Math.max(1, count); from += PAGE) {
      Call call = start.apply(from);
      for (int i = from; i < Math.min(count, from + PAGE); i++) {
        call.add(bytes(argument.apply(i)));
      }
      calls.add(call);
    }
    return catalog.send(calls);
  }

  private static long millis(Duration duration) {
    return duration.plusNanos(999_999).toMillis();
  }

  private static String hex(long hash) {
    return HexFormat.of().toHexDigits(hash);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(US_ASCII);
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
