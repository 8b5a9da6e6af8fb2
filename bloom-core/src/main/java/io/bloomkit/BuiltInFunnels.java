package io.bloomkit;

import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.hash.HashingSink;
import io.bloomkit.internal.hash.StringHashes;
import io.bloomkit.internal.hash.WrappingFunnel;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.UUID;

/**
 * The funnels behind {@link Funnels}. Those of one field hash it directly, with no sink. The class
 * names are in serialized filters, so they must stay.
 */
final class BuiltInFunnels {
  private BuiltInFunnels() {}

  enum Longs implements Funnel<Long> {
    INSTANCE;

    @Override
    public void funnel(Long key, PrimitiveSink into) {
      into.putLong(key);
    }

    @Override
    public long hash(Long key) {
      return Hashes.ofLong(key);
    }

    @Override
    public String id() {
      return FunnelIds.LONG;
    }
  }

  enum Integers implements Funnel<Integer> {
    INSTANCE;

    @Override
    public void funnel(Integer key, PrimitiveSink into) {
      into.putInt(key);
    }

    @Override
    public long hash(Integer key) {
      return Hashes.ofLong(key.longValue());
    }

    @Override
    public String id() {
      return FunnelIds.INT;
    }
  }

  enum ByteArrays implements Funnel<byte[]> {
    INSTANCE;

    @Override
    public void funnel(byte[] key, PrimitiveSink into) {
      into.putBytes(key);
    }

    @Override
    public long hash(byte[] key) {
      return Hashes.ofBytes(key);
    }

    @Override
    public String id() {
      return FunnelIds.BYTES;
    }
  }

  enum Chars implements Funnel<CharSequence> {
    INSTANCE;

    @Override
    public void funnel(CharSequence key, PrimitiveSink into) {
      into.putUnencodedChars(key);
    }

    @Override
    public long hash(CharSequence key) {
      return Hashes.ofChars(key);
    }

    @Override
    public String id() {
      return FunnelIds.CHARS;
    }
  }

  enum Uuids implements Funnel<UUID> {
    INSTANCE;

    @Override
    public void funnel(UUID key, PrimitiveSink into) {
      into.putLong(key.getMostSignificantBits()).putLong(key.getLeastSignificantBits());
    }

    @Override
    public String id() {
      return FunnelIds.UUID;
    }
  }

  record Strings(Charset charset) implements Funnel<CharSequence> {
    Strings {
      if (!charset.canEncode()) {
        throw new IllegalArgumentException(charset + " can only decode");
      }
    }

    @Override
    public void funnel(CharSequence key, PrimitiveSink into) {
      into.putString(key, charset);
    }

    @Override
    public long hash(CharSequence key) {
      return StringHashes.of(key.toString(), charset);
    }

    @Override
    public String id() {
      return FunnelIds.STRING_PREFIX + charset.name();
    }

    private Object writeReplace() {
      return new SerializedStrings(charset.name());
    }
  }

  /** A Charset is not serializable, but its name is. */
  private record SerializedStrings(String charset) implements Serializable {
    private Object readResolve() {
      return new Strings(Charset.forName(charset));
    }
  }

  record Sequences<E>(Funnel<E> elements) implements WrappingFunnel<Iterable<? extends E>> {
    @Override
    public void funnel(Iterable<? extends E> key, PrimitiveSink into) {
      for (E element : key) {
        elements.funnel(element, into);
      }
    }

    /** Each inner list is one field here. {@link #funnel} joins them, as Guava's files need. */
    @Override
    public long hash(Iterable<? extends E> key) {
      HashingSink sink = new HashingSink();
      if (isSequence(elements)) {
        for (E inner : key) {
          sink.putLong(elements.hash(inner));
        }
      } else {
        funnel(key, sink);
      }
      return sink.hash();
    }

    private static boolean isSequence(Funnel<?> funnel) {
      return funnel instanceof Named<?> named
          ? isSequence(named.delegate)
          : funnel instanceof Sequences;
    }

    @Override
    public String id() {
      return FunnelIds.SEQUENCE_PREFIX + elements.id();
    }

    @Override
    public String idWithoutNames() {
      return FunnelIds.SEQUENCE_PREFIX + FunnelIds.withoutNames(elements);
    }
  }

  record Named<T>(String name, Funnel<T> delegate) implements WrappingFunnel<T> {
    @Override
    public void funnel(T key, PrimitiveSink into) {
      delegate.funnel(key, into);
    }

    @Override
    public long hash(T key) {
      return delegate.hash(key);
    }

    @Override
    public String id() {
      return FunnelIds.NAMED_PREFIX + name;
    }

    @Override
    public String idWithoutNames() {
      return FunnelIds.withoutNames(delegate);
    }
  }
}
