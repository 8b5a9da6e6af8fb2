package io.bloomkit.bench.speed;

/**
 * One filter behind its library's fastest public calls. A benchmark JVM runs one subclass, so the
 * JIT sees through this class. The batch calls are loops unless the library has its own.
 */
abstract class Subject {
  abstract void put(long key);

  abstract void put(Object key);

  abstract boolean has(long key);

  abstract boolean has(Object key);

  abstract long bytes();

  /** A subject that can also remove long keys. */
  interface Removing {
    void remove(long key);

    default void removeLoop(Keys keys, int from, int count) {
      for (int i = from; i < from + count; i++) {
        remove(keys.longs[i]);
      }
    }

    default void removeBatch(Keys keys, int from, int count) {
      removeLoop(keys, from, count);
    }
  }

  /** Puts the first {@code count} members, and returns the subject to query. */
  Subject filled(KeyType type, int count) {
    for (int done = 0; done < count; done += 10_000) {
      int step = Math.min(10_000, count - done);
      putBatch(Keys.numbered(type, done, step), 0, step);
    }
    return this;
  }

  final void putLoop(Keys keys, int from, int count) {
    if (keys.type == KeyType.LONG) {
      long[] longs = keys.longs;
      for (int i = from; i < from + count; i++) {
        put(longs[i]);
      }
    } else {
      Object[] objects = keys.objects;
      for (int i = from; i < from + count; i++) {
        put(objects[i]);
      }
    }
  }

  final int hasLoop(Keys keys, int from, int count) {
    int hits = 0;
    if (keys.type == KeyType.LONG) {
      long[] longs = keys.longs;
      for (int i = from; i < from + count; i++) {
        hits += has(longs[i]) ? 1 : 0;
      }
    } else {
      Object[] objects = keys.objects;
      for (int i = from; i < from + count; i++) {
        hits += has(objects[i]) ? 1 : 0;
      }
    }
    return hits;
  }

  void putBatch(Keys keys, int from, int count) {
    putLoop(keys, from, count);
  }

  int hasBatch(Keys keys, int from, int count, boolean[] results) {
    return hasLoop(keys, from, count);
  }
}
