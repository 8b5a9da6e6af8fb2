package io.bloomkit.spring;

import io.bloomkit.Funnel;
import io.bloomkit.counting.CacheGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/** Creates, starts and stops the guards of {@link Guarded} methods. Thread-safe. */
final class Guards implements SmartLifecycle {
  /** Only a first guess: a guard that finds more rows sizes itself for them. */
  private static final long EXPECTED_KEYS = 10_000;

  /** Makes a guard whose filter is local or shared. */
  interface Store {
    CacheGuard<Object> create(String name, Funnel<Object> funnel, long expectedKeys, double fpp);
  }

  private final GuardProperties settings;
  private final Store store;
  private final ListableBeanFactory beans;
  private final Map<String, SpringGuard<Object>> guards = new TreeMap<>();
  private final List<BiConsumer<String, SpringGuard<?>>> watchers = new ArrayList<>();
  private volatile boolean running;

  Guards(GuardProperties settings, Store store, ListableBeanFactory beans) {
    this.settings = settings;
    this.store = store;
    this.beans = beans;
  }

  synchronized SpringGuard<Object> getOrCreate(
      String name, Funnel<Object> funnel, Function<CacheGuard<Object>, SpringGuard<Object>> join) {
    if (guards.containsKey(name)) {
      return guards.get(name);
    }
    CacheGuard<Object> created = store.create(name, funnel, EXPECTED_KEYS, settings.fpp());
    SpringGuard<Object> guard = join.apply(created.checksPerSecond(settings.checksPerSecond()));
    if (settings.rebuildInterval() != null) {
      guard.setRebuildInterval(settings.rebuildInterval());
    }
    guards.put(name, guard);
    watchers.forEach(watcher -> watcher.accept(name, guard));
    // A lazy repository is created at its first use.
    if (running) {
      guard.start();
    }
    return guard;
  }

  /** Passes on every guard by its name, including those that the application declares as beans. */
  void forEach(BiConsumer<String, SpringGuard<?>> action) {
    for (String name : beans.getBeanNamesForType(SpringGuard.class)) {
      action.accept(name, beans.getBean(name, SpringGuard.class));
    }
    copy().forEach(action);
  }

  private synchronized Map<String, SpringGuard<Object>> copy() {
    return new TreeMap<>(guards);
  }

  /** As {@link #forEach}, and also for each guard that is created later. */
  void watch(BiConsumer<String, SpringGuard<?>> watcher) {
    synchronized (this) {
      watchers.add(watcher);
    }
    forEach(watcher);
  }

  @Override
  public synchronized void start() {
    guards.values().forEach(SpringGuard::start);
    running = true;
  }

  @Override
  public synchronized void stop() {
    running = false;
    guards.values().forEach(SpringGuard::stop);
  }

  @Override
  public boolean isRunning() {
    return running;
  }
}
