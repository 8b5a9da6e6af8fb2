package io.bloomkit.scalable;

import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Chain;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/*
 * One winner across stages. Each stage has at most one winner for a key, but that thread wins the
 * put only if the stage is still the newest after its write. Then the write came before the next
 * stage was published, so every thread that puts into a later stage sees it first. Otherwise the
 * thread competes again in the newest stage.
 *
 * Growing first switches the full stage to atomic writes, which makes all plain writes to it visible
 * to whoever sees the next stage.
 */

/** A growing chain of bit tables: a scalable filter, or one slice of an expiring filter. */
final class StageChain {
  final StagePlan plan;
  private volatile Stages stages;

  /** Why growth has ended for good, so that later puts fail quickly. Guarded by this. */
  private @Nullable String limit;

  StageChain(StagePlan plan, Stages stages) {
    this.plan = plan;
    this.stages = stages;
  }

  Stages stages() {
    return stages;
  }

  StageChain copy() {
    return new StageChain(plan, stages.copy());
  }

  boolean contains(long hash) {
    Stages now = stages;
    return now.contain(hash);
  }

  boolean put(long hash) {
    Stages now = stages;
    boolean present = now.newest.hasWritten(hash) || now.olderContain(hash, 0);
    VarHandle.acquireFence();
    return !present && insert(hash, now);
  }

  /** Leaves the winning hashes in the batch, as {@link Chain#dropFound} does, and counts them. */
  int putAndKeepNew(Batch batch, int count) {
    Stages now = stages;
    Chain.begin(batch, count);
    // Until the newest stage is shared, a lookup there could rely on a put that may yet fail.
    int left =
        Chain.dropFound(now.newest.isShared() ? now.tables : now.older, 0, batch, count, count);
    VarHandle.acquireFence();
    boolean together = now.quota.takeMany(left);
    if (together) {
      int won = now.newest.putAndFindNew(batch, left);
      now.quota.giveBack(left - won);
      Chain.keepFound(batch, won);
      if (stages == now) {
        return won;
      }
      left = won;
    }
    int won = 0;
    try {
      for (int i = 0; i < left; i++) {
        batch.found[won] = i;
        won += (together ? confirm(batch.hashes[i], now) : insert(batch.hashes[i], now)) ? 1 : 0;
      }
    } catch (FilterFullException e) {
      batch.failure = e;
    }
    Chain.keepFound(batch, won);
    return won;
  }

  /** Puts a hash into the newest stage of {@code seen}. The caller has searched the older ones. */
  private boolean insert(long hash, Stages seen) {
    if (!seen.quota.take()) {
      return !seen.newest.hasWritten(hash) && insertLater(hash, growPast(seen), seen.count() - 1);
    } else if (seen.newest.put(hash)) {
      return confirm(hash, seen);
    }
    seen.quota.giveBack(1);
    return false;
  }

  /** Decides a put that has won in the newest stage of {@code seen}. */
  private boolean confirm(long hash, Stages seen) {
    Stages now = stages;
    return now == seen || insertLater(hash, now, seen.count());
  }

  private boolean insertLater(long hash, Stages now, int firstUnchecked) {
    return !now.olderContain(hash, firstUnchecked) && insert(hash, now);
  }

  private synchronized Stages growPast(Stages full) {
    if (stages == full) {
      List<Header.Part> parts = full.header.parts();
      Header.Part next = limit == null ? plan.next(parts) : null;
      if (next == null) {
        limit = limit == null ? plan.limit(parts) : limit;
        throw full(limit);
      }
      full.newest.share();
      try {
        stages = full.plus(next);
      } catch (OutOfMemoryError e) {
        throw full(noRoomFor(next));
      }
    }
    return stages;
  }

  static String noRoomFor(Header.Part stage) {
    return "the heap has no room for its next stage of %s bytes. Raise -Xmx"
        .formatted(stage.layout().bytes());
  }

  private FilterFullException full(String cause) {
    return new FilterFullException(
        "The filter is full at %s keys%s: %s."
            .formatted(
                StagePlan.capacity(stages.header.parts()),
                plan.slice() ? " in this quarter of its window" : "",
                cause));
  }
}
