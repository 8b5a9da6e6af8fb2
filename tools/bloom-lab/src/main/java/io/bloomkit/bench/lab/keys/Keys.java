package io.bloomkit.bench.lab.keys;

import io.bloomkit.bench.lab.LabFilter;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/**
 * One filter's keys, by index. Different indexes give different keys, so the keys that come after
 * the members are distinct and are never members.
 */
public sealed interface Keys {
  void forEach(long first, long count, LongConsumer numbers, Consumer<String> texts);

  /** Returns how many keys of a range test positive. */
  long hits(LabFilter filter, long first, long count);

  default void put(LabFilter filter, long first, long count) {
    forEach(first, count, filter::putLong, filter::put);
  }

  record Numbers(LongUnaryOperator key) implements Keys {
    private static final int CHUNK = 1024;

    @Override
    public void forEach(long first, long count, LongConsumer numbers, Consumer<String> texts) {
      for (long i = first; i < first + count; i++) {
        numbers.accept(key.applyAsLong(i));
      }
    }

    @Override
    public long hits(LabFilter filter, long first, long count) {
      long[] chunk = new long[(int) Math.min(CHUNK, count)];
      long hits = 0;
      for (long done = 0; done < count; done += CHUNK) {
        int length = (int) Math.min(CHUNK, count - done);
        fill(chunk, first + done, length);
        hits += filter.countLongs(chunk, length);
      }
      return hits;
    }

    private void fill(long[] chunk, long first, int length) {
      for (int i = 0; i < length; i++) {
        chunk[i] = key.applyAsLong(first + i);
      }
    }
  }

  record Texts(LongFunction<String> key) implements Keys {
    @Override
    public void forEach(long first, long count, LongConsumer numbers, Consumer<String> texts) {
      for (long i = first; i < first + count; i++) {
        texts.accept(key.apply(i));
      }
    }

    @Override
    public long hits(LabFilter filter, long first, long count) {
      long hits = 0;
      for (long i = first; i < first + count; i++) {
        hits += filter.mightContain(key.apply(i)) ? 1 : 0;
      }
      return hits;
    }
  }
}
