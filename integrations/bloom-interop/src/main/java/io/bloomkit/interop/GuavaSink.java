package io.bloomkit.interop;

import com.dynatrace.hash4j.hashing.HashStream128;
import io.bloomkit.PrimitiveSink;
import java.util.Objects;

/** Passes fields to a hash stream, which encodes each of them as Guava's sink does. */
record GuavaSink(HashStream128 stream) implements ByteSink {
  @Override
  public PrimitiveSink putByte(byte value) {
    stream.putByte(value);
    return this;
  }

  @Override
  public PrimitiveSink putShort(short value) {
    stream.putShort(value);
    return this;
  }

  @Override
  public PrimitiveSink putChar(char value) {
    stream.putChar(value);
    return this;
  }

  @Override
  public PrimitiveSink putInt(int value) {
    stream.putInt(value);
    return this;
  }

  @Override
  public PrimitiveSink putLong(long value) {
    stream.putLong(value);
    return this;
  }

  @Override
  public PrimitiveSink putBoolean(boolean value) {
    stream.putBoolean(value);
    return this;
  }

  @Override
  public PrimitiveSink putFloat(float value) {
    stream.putFloat(value);
    return this;
  }

  @Override
  public PrimitiveSink putDouble(double value) {
    stream.putDouble(value);
    return this;
  }

  @Override
  public PrimitiveSink putBytes(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    stream.putBytes(bytes, offset, length);
    return this;
  }

  @Override
  public PrimitiveSink putUnencodedChars(CharSequence chars) {
    stream.putChars(chars);
    return this;
  }
}
