package io.bloomkit.interop;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.bloomkit.Funnel;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/*
 * Spark's hash is not the standard 32-bit Murmur3, so no library has it: each byte after the last
 * full four gets a whole round of its own, sign-extended.
 */

/** Spark's keys: whole numbers widen to longs, and the first hash seeds the second. */
record SparkScheme(boolean narrow, int seed) implements KeyScheme {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

  @Override
  public Probes ofInt(int key) {
    return ofLong(key);
  }

  @Override
  public Probes ofLong(long key) {
    int a = hash(key, seed);
    return probes(a, hash(key, a));
  }

  @Override
  public Probes ofBytes(byte[] bytes, int offset, int length) {
    int a = hash(bytes, offset, length, seed);
    return probes(a, hash(bytes, offset, length, a));
  }

  @Override
  public <T> Probes of(T key, Funnel<? super T> funnel) {
    SparkSink sink = new SparkSink(this);
    funnel.funnel(key, sink);
    return sink.probes();
  }

  private Probes probes(int a, int b) {
    return narrow ? Probes.narrow(a, b) : new Probes((long) a * Integer.MAX_VALUE + b, b);
  }

  private static int hash(long key, int seed) {
    return finish(round(round(seed, (int) key), (int) (key >>> Integer.SIZE)), Long.BYTES);
  }

  private static int hash(byte[] bytes, int offset, int length, int seed) {
    int state = seed;
    int done = 0;
    for (; length - done >= Integer.BYTES; done += Integer.BYTES) {
      state = round(state, (int) INTS.get(bytes, offset + done));
    }
    for (; done < length; done++) {
      state = round(state, bytes[offset + done]);
    }
    return finish(state, length);
  }

  private static int round(int state, int input) {
    int mixed = Integer.rotateLeft(input * 0xcc9e2d51, 15) * 0x1b873593;
    return Integer.rotateLeft(state ^ mixed, 13) * 5 + 0xe6546b64;
  }

  private static int finish(int state, int length) {
    int h = state ^ length;
    h = (h ^ (h >>> 16)) * 0x85ebca6b;
    h = (h ^ (h >>> 13)) * 0xc2b2ae35;
    return h ^ (h >>> 16);
  }
}
