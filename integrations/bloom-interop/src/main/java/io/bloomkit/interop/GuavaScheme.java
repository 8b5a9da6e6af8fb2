package io.bloomkit.interop;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.bloomkit.Funnel;

/** Guava's keys: 128-bit Murmur3 of the fields' little-endian bytes, joined with no boundaries. */
record GuavaScheme(boolean narrow) implements KeyScheme {
  private static final Hasher128 MURMUR = Hashing.murmur3_128();

  @Override
  public Probes ofInt(int key) {
    return probes(MURMUR.hashStream().putInt(key).get());
  }

  @Override
  public Probes ofLong(long key) {
    return probes(MURMUR.hashStream().putLong(key).get());
  }

  @Override
  public Probes ofBytes(byte[] bytes, int offset, int length) {
    return probes(MURMUR.hashBytesTo128Bits(bytes, offset, length));
  }

  @Override
  public <T> Probes of(T key, Funnel<? super T> funnel) {
    GuavaSink sink = new GuavaSink(MURMUR.hashStream());
    funnel.funnel(key, sink);
    return probes(sink.stream().get());
  }

  private Probes probes(HashValue128 hash) {
    long low = hash.getLeastSignificantBits();
    return narrow
        ? Probes.narrow((int) low, (int) (low >>> Integer.SIZE))
        : new Probes(low, hash.getMostSignificantBits());
  }
}
