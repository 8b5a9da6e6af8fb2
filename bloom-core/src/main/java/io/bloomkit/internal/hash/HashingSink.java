package io.bloomkit.internal.hash;

import io.bloomkit.PrimitiveSink;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Objects;

/**
 * Hashes a record field by field. With no buffer, the JIT keeps the whole sink in registers, and
 * field boundaries count without length prefixes.
 */
public final class HashingSink implements PrimitiveSink {
  /** The fraction of pi: any start will do that no likely first field cancels. */
  private long state = 0x243f6a8885a308d3L;

  private boolean marked;

  /** Returns the hash of the fields so far. */
  public long hash() {
    return marked ? Hashes.mark(state) : state;
  }

  /** Puts the field of a text funnel. If its hash has the mark, so has the whole record's. */
  public void putText(String text, boolean caseless) {
    long hash = StringHashes.ofText(text, caseless);
    marked |= Hashes.isMarked(hash);
    putLong(hash);
  }

  @Override
  public PrimitiveSink putByte(byte value) {
    return putLong(value);
  }

  @Override
  public PrimitiveSink putShort(short value) {
    return putLong(value);
  }

  @Override
  public PrimitiveSink putChar(char value) {
    return putLong(value);
  }

  @Override
  public PrimitiveSink putInt(int value) {
    return putLong(value);
  }

  @Override
  public PrimitiveSink putLong(long value) {
    state = Hashes.ofLong((state ^ value) + Hashes.GOLDEN);
    return this;
  }

  @Override
  public PrimitiveSink putBoolean(boolean value) {
    return putLong(value ? 1 : 0);
  }

  @Override
  public PrimitiveSink putFloat(float value) {
    return putLong(Float.floatToIntBits(value));
  }

  @Override
  public PrimitiveSink putDouble(double value) {
    return putLong(Double.doubleToLongBits(value));
  }

  @Override
  public PrimitiveSink putBytes(byte[] bytes) {
    return putLong(Hashes.ofBytes(bytes));
  }

  @Override
  public PrimitiveSink putBytes(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return putLong(Hashes.ofBytes(bytes, offset, length));
  }

  @Override
  public PrimitiveSink putBytes(ByteBuffer bytes) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(copy);
    return putBytes(copy);
  }

  @Override
  public PrimitiveSink putUnencodedChars(CharSequence chars) {
    return putLong(Hashes.ofChars(chars));
  }

  @Override
  public PrimitiveSink putString(CharSequence text, Charset charset) {
    return putLong(StringHashes.of(text.toString(), charset));
  }
}
