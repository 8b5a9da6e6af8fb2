package io.bloomkit;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/**
 * Receives the fields of one key from a {@link Funnel}. Each call is one field, so ("ab", "c") and
 * ("a", "bc") are different keys. Every method returns this sink. A sink belongs to one call of the
 * funnel, on one thread.
 */
public interface PrimitiveSink {
  /** Puts a byte. */
  PrimitiveSink putByte(byte value);

  /** Puts a short. */
  PrimitiveSink putShort(short value);

  /** Puts a char. */
  PrimitiveSink putChar(char value);

  /** Puts an int. */
  PrimitiveSink putInt(int value);

  /** Puts a long. */
  PrimitiveSink putLong(long value);

  /** Puts a boolean. */
  PrimitiveSink putBoolean(boolean value);

  /** Puts a float; 0.0 and -0.0 differ. */
  PrimitiveSink putFloat(float value);

  /** Puts a double; 0.0 and -0.0 differ. */
  PrimitiveSink putDouble(double value);

  /** Puts a whole array. */
  PrimitiveSink putBytes(byte[] bytes);

  /** Puts a slice of an array. */
  PrimitiveSink putBytes(byte[] bytes, int offset, int length);

  /** Puts the remaining bytes of a buffer, and moves its position to its limit. */
  PrimitiveSink putBytes(ByteBuffer bytes);

  /** Puts text as its UTF-16 code units. */
  PrimitiveSink putUnencodedChars(CharSequence chars);

  /** Puts text as its bytes in a charset. */
  PrimitiveSink putString(CharSequence text, Charset charset);
}
