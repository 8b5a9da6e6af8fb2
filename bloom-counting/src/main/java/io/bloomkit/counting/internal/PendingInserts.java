package io.bloomkit.counting.internal;

import io.bloomkit.internal.hash.Hashes;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/*
 * Inserts are counted per key, not just listed. If two inserts of a key are pending, one may commit
 * and be deleted before the other commits, so a new filter needs a count for each.
 *
 * A key takes two longs in an open-addressed table: its hash, and an entry that packs
 *
 *   running inserts (20 bits) | ended inserts (4 bits) | when the ended ones expire (40 bits, ms)
 *
 * Nothing is deleted in place. When a table is crowded, or under half of it is still pending, a
 * sweep copies the pending keys into one that they fill to 60%. That makes 20 to 32 bytes a key.
 */

/** This process's inserts that are running, or have ended and may yet commit. Thread-safe. */
public final class PendingInserts {
  /** A counter that is raised this often is never lowered, so higher counts add nothing. */
  public static final int MAX_COUNT = 15;

  private static final int STRIPE_BITS = 4;
  private static final int MIN_SLOTS = 32;
  private static final long SWEEP_MILLIS = 30_000;
  private static final int MAX_RUNNING = (1 << 20) - 1;

  /** Receives a key and the number of its pending inserts, from 1 to {@link #MAX_COUNT}. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long hash, int count);
  }

  /** Random, so that no choice of keys can crowd one part of a table. */
  private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

  private final Stripe[] stripes = new Stripe[1 << STRIPE_BITS];
  private final LongSupplier nanoClock;
  private final long origin;

  public PendingInserts(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
    this.origin = nanoClock.getAsLong();
    Arrays.setAll(stripes, i -> new Stripe());
  }

  /** Adds an insert, which is pending at least until it ends. */
  public void begin(long hash) {
    stripeOf(hash).update(hash, 1, 0, now());
  }

  /** Ends an insert, which then stays pending for the window. */
  public void end(long hash, Duration window) {
    long now = now();
    stripeOf(hash).update(hash, -1, window.isZero() ? 0 : now + window.toMillis() + 1, now);
  }

  boolean contains(long hash) {
    return count(stripeOf(hash).entryOf(hash), now()) > 0;
  }

  /** Visits every key that is pending throughout the call. The visitor holds up no insert. */
  public void forEach(Visitor visitor) {
    for (Stripe stripe : stripes) {
      long now = now();
      long[] table = stripe.copy();
      for (int at = 0; at < table.length; at += 2) {
        int count = count(table[at + 1], now);
        if (count > 0) {
          visitor.visit(table[at], count);
        }
      }
    }
  }

  /** Frees the memory of expired inserts when no new ones come. Cheap to call often. */
  public void sweepIfDue() {
    long now = now();
    for (Stripe stripe : stripes) {
      stripe.sweepIfDue(now);
    }
  }

  long sizeInBytes() {
    return Arrays.stream(stripes).mapToLong(stripe -> 8L * stripe.copy().length).sum();
  }

  /** Starts at 1, so that an entry in use is never 0. */
  private long now() {
    return 1 + (nanoClock.getAsLong() - origin) / 1_000_000;
  }

  private Stripe stripeOf(long hash) {
    return stripes[(int) ((hash * multiplier) >>> -STRIPE_BITS)];
  }

  private static long entry(long running, long ended, long expiry) {
    return running << 44 | ended << 40 | expiry;
  }

  private static int running(long entry) {
    return (int) (entry >>> 44);
  }

  private static int ended(long entry, long now) {
    return expiry(entry) < now ? 0 : (int) (entry >>> 40) & MAX_COUNT;
  }

  private static long expiry(long entry) {
    return entry & ((1L << 40) - 1);
  }

  private static int count(long entry, long now) {
    return Math.min(MAX_COUNT, running(entry) + ended(entry, now));
  }

  private final class Stripe {
    private long[] table = new long[2 * MIN_SLOTS];
    private int usedSlots;
    private long sweptAt;

    /** Changes the number of running inserts, and adds an ended one unless its expiry is 0. */
    synchronized void update(long hash, int change, long expiry, long now) {
      sweepIfDue(now);
      int at = find(hash);
      long old = table[at + 1];
      if (old == 0) {
        table[at] = hash;
        usedSlots++;
      }
      // Past the maximum the true number is lost, so the key stays pending.
      int running = running(old) == MAX_RUNNING ? MAX_RUNNING : running(old) + change;
      int ended = Math.min(MAX_COUNT, ended(old, now) + (expiry == 0 ? 0 : 1));
      table[at + 1] = entry(running, ended, Math.max(Math.max(expiry, expiry(old)), 1));
    }

    synchronized long entryOf(long hash) {
      return table[find(hash) + 1];
    }

    synchronized long[] copy() {
      return table.clone();
    }

    synchronized void sweepIfDue(long now) {
      boolean crowded = usedSlots >= 0.8 * slots();
      if (!crowded && now - sweptAt < SWEEP_MILLIS) {
        return;
      }
      sweptAt = now;
      long[] old = table;
      int pending = 0;
      for (int at = 0; at < old.length; at += 2) {
        pending += count(old[at + 1], now) > 0 ? 1 : 0;
      }
      if (!crowded && pending >= slots() / 2) {
        return;
      }
      table = new long[2 * Math.max(MIN_SLOTS, (int) (pending / 0.6))];
      usedSlots = pending;
      for (int at = 0; at < old.length; at += 2) {
        if (count(old[at + 1], now) > 0) {
          System.arraycopy(old, at, table, find(old[at]), 2);
        }
      }
    }

    private int slots() {
      return table.length / 2;
    }

    /** Returns the index of the hash, or of the free slot where it belongs. */
    private int find(long hash) {
      int at = 2 * (int) Hashes.reduce((hash * multiplier) << STRIPE_BITS, slots());
      while (table[at + 1] != 0 && table[at] != hash) {
        at = at + 2 == table.length ? 0 : at + 2;
      }
      return at;
    }
  }
}
