package io.bloomkit.bench.speed.subjects;

/**
 * One filter behind its library's fastest public calls. A benchmark JVM runs one subclass, so the
 * JIT sees through this class. The batch calls are loops unless the library has its own.
 */
public abstract class Subject {
  abstract void put(long key);

  abstract void put(Object key);

  abstract boolean has(long key);

  abstract boolean has(Object key);

  public abstract long bytes();

  /** A subject that can also remove long keys. */
  public interface Removing {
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

  /** A subject that can estimate its number of keys. */
  public interface Counted {
    long count();
  }

  /** Asks for the count after every put, as programs do to know when to start a new filter. */
  public final long putAndCountLoop(Keys keys, int from, int count) {
    long sum = 0;
    for (int i = from; i < from + count; i++) {
      put(keys.longs[i]);
      sum += ((Counted) this).count();
    }
    return sum;
  }

  /** Puts the first {@code count} members, and returns the subject to query. */
  public Subject filled(KeyType type, int count) {
    fill(type, 0, count);
    return this;
  }

  final void fill(KeyType type, long first, int count) {
    for (int done = 0; done < count; done += 10_000) {
      int step = Math.min(10_000, count - done);
      putBatch(Keys.numbered(type, first + done, step), 0, step);
    }
  }

  public final void putLoop(Keys keys, int from, int count) {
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

  public final int hasLoop(Keys keys, int from, int count) {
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

  public void putBatch(Keys keys, int from, int count) {
    putLoop(keys, from, count);
  }

  public int hasBatch(Keys keys, int from, int count, boolean[] results) {
    return hasLoop(keys, from, count);
  }
}
