package io.bloomkit.redis.internal.guard;

import io.bloomkit.counting.internal.KeyMirror;
import io.bloomkit.counting.internal.PendingInserts;
import io.bloomkit.internal.format.Header;
import io.bloomkit.redis.FilterLostException;
import io.bloomkit.redis.internal.store.Build;
import io.bloomkit.redis.internal.store.Catalog;
import io.bloomkit.redis.internal.store.CatalogEntry;
import io.bloomkit.redis.internal.wire.Timers;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A guard's next filter. Thread-safe. */
final class SharedRebuild implements KeyMirror.Rebuild {
  private final Catalog catalog;
  private final InsertRegister register;
  private final Build build;
  private final @Nullable String earlierSuspension;
  private volatile long openedAtServerTime;
  private volatile long commitNotBefore;
  private volatile boolean cancelled;

  private SharedRebuild(
      Catalog catalog, InsertRegister register, Build build, @Nullable String earlierSuspension) {
    this.catalog = catalog;
    this.register = register;
    this.build = build;
    this.earlierSuspension = earlierSuspension;
  }

  /** Returns null if another rebuild is running. */
  static @Nullable SharedRebuild begin(Catalog catalog, InsertRegister register, Header header) {
    String suspension = catalog.read().suspension();
    Build build = Build.beginUnlessBusy(catalog, header);
    if (build == null) {
      return null;
    }
    SharedRebuild rebuild = new SharedRebuild(catalog, register, build, suspension);
    try {
      rebuild.unlessCancelled(rebuild::openToInserts);
      return rebuild;
    } catch (RuntimeException | Error e) {
      try (build) {
        throw e;
      }
    }
  }

  private void openToInserts() {
    CatalogEntry entry = build.accept();
    openedAtServerTime = entry.now();
    // After a loss or an outage, clients need time to say that they have unknown keys.
    String suspension = Objects.requireNonNullElse(entry.suspension(), "0");
    long suspendedAt = Long.parseLong(suspension.substring(suspension.indexOf(':') + 1));
    long ageMillis = Math.max(0, entry.now() - Math.max(entry.epoch(), suspendedAt) / 1000);
    Duration wait = catalog.client().timing().grace().minusMillis(ageMillis);
    commitNotBefore = System.nanoTime() + wait.toNanos();
  }

  @Override
  public void forEachPending(PendingInserts.Visitor visitor) {
    register.forEach(openedAtServerTime, visitor);
  }

  @Override
  public void add(long[] hashes, int length) {
    unlessCancelled(
        () -> {
          for (int i = 0; i < length; i++) {
            build.add(hashes[i]);
          }
        });
  }

  @Override
  public boolean commit() {
    unlessCancelled(
        () -> {
          Timers.sleep(Duration.ofNanos(Math.max(0, commitNotBefore - System.nanoTime())));
          build.commit();
        });
    return !cancelled;
  }

  /** A suspension deletes the new filter, which looks like a loss but is no error. */
  private void unlessCancelled(Runnable step) {
    try {
      if (!cancelled) {
        step.run();
      }
    } catch (FilterLostException e) {
      String suspension = catalog.read().suspension();
      if (suspension == null || suspension.equals(earlierSuspension)) {
        throw e;
      }
      cancelled = true;
    }
  }

  @Override
  public void close() {
    build.close();
  }
}
