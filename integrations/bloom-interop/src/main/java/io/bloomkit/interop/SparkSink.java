package io.bloomkit.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.PrimitiveSink;
import java.nio.charset.Charset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes the one field that a Spark key can have, and refuses what Spark cannot have stored. */
final class SparkSink implements ByteSink {
  private final SparkScheme scheme;
  private @Nullable Probes probes;

  SparkSink(SparkScheme scheme) {
    this.scheme = scheme;
  }

  static IllegalArgumentException unsupported(String what) {
    return new IllegalArgumentException(
        "A Spark key is one whole number, UTF-8 string or byte array, so "
            + what
            + " can never match. Use a funnel that puts the one value that Spark was given.");
  }

  Probes probes() {
    if (probes == null) {
      throw unsupported("a key with no field");
    }
    return probes;
  }

  private PrimitiveSink take(Probes field) {
    if (probes != null) {
      throw unsupported("a key of several fields");
    }
    probes = field;
    return this;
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
  public PrimitiveSink putInt(int value) {
    return putLong(value);
  }

  @Override
  public PrimitiveSink putLong(long value) {
    return take(scheme.ofLong(value));
  }

  @Override
  public PrimitiveSink putBytes(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return take(scheme.ofBytes(bytes, offset, length));
  }

  @Override
  public PrimitiveSink putString(CharSequence text, Charset charset) {
    if (!charset.equals(UTF_8)) {
      throw unsupported("text in " + charset);
    }
    return ByteSink.super.putString(text, charset);
  }

  @Override
  public PrimitiveSink putUnencodedChars(CharSequence chars) {
    throw unsupported("text in UTF-16");
  }

  @Override
  public PrimitiveSink putChar(char value) {
    throw unsupported("a char");
  }

  @Override
  public PrimitiveSink putBoolean(boolean value) {
    throw unsupported("a boolean");
  }

  @Override
  public PrimitiveSink putFloat(float value) {
    throw unsupported("a float");
  }

  @Override
  public PrimitiveSink putDouble(double value) {
    throw unsupported("a double");
  }
}
