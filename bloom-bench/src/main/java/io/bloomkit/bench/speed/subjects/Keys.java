package io.bloomkit.bench.speed.subjects;

import io.bloomkit.Funnels;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/** Some keys, as longs or as objects. A filter of n keys holds those numbered 0 to n - 1. */
public final class Keys {
  final KeyType type;
  public final long[] longs;
  final Object[] objects;

  private Keys(KeyType type, int count, IntToLongFunction numbers) {
    this.type = type;
    this.longs = new long[count];
    this.objects = new Object[type == KeyType.LONG ? 0 : count];
    Arrays.setAll(longs, i -> Funnels.longFunnel().hash(numbers.applyAsLong(i)));
    Arrays.setAll(objects, i -> type.key(longs[i]));
  }

  public static Keys numbered(KeyType type, long first, int count) {
    return new Keys(type, count, i -> first + i);
  }

  /**
   * Keys of which the given share, at unpredictable places, are among the first {@code members}.
   */
  public static Keys queries(KeyType type, int members, int hitPercent, int count) {
    SplittableRandom random = new SplittableRandom(1);
    return new Keys(
        type, count, i -> random.nextInt(100) < hitPercent ? random.nextInt(members) : -1L - i);
  }

  /** A stream of this many keys takes 32 MB or more, so it does not sit in cache. */
  public static int streamLength(KeyType type) {
    return type == KeyType.LONG ? 4_000_000 : 1_000_000;
  }

  List<Object> list(int from, int count) {
    return Arrays.asList(Arrays.copyOfRange(objects, from, from + count));
  }
}
