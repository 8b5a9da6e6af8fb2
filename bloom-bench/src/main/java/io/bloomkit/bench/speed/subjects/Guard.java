package io.bloomkit.bench.speed.subjects;

import io.bloomkit.counting.CacheGuard;

/** A guard in front of a store that has no rows and answers at once. */
final class Guard extends Subject {
  private final CacheGuard<Object> guard;
  private boolean queried;
  private final CacheGuard.StoreCall<Boolean, RuntimeException> query =
      () -> {
        queried = true;
        return false;
      };

  Guard(CacheGuard<Object> guard) {
    this.guard = guard;
    guard.rebuild(keys -> {});
  }

  @Override
  void put(long key) {
    put((Object) key);
  }

  @Override
  void put(Object key) {
    guard.insert(key, () -> true);
  }

  @Override
  boolean has(long key) {
    return has((Object) key);
  }

  /** Returns whether the look-up has reached the store. */
  @Override
  boolean has(Object key) {
    queried = false;
    return guard.exists(key, query) || queried;
  }

  @Override
  public long bytes() {
    return 0;
  }
}
