package io.bloomkit.interop;

import io.bloomkit.PrimitiveSink;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/** A sink to which arrays, buffers and encoded strings are all slices of bytes. */
interface ByteSink extends PrimitiveSink {
  @Override
  default PrimitiveSink putBytes(byte[] bytes) {
    return putBytes(bytes, 0, bytes.length);
  }

  @Override
  default PrimitiveSink putBytes(ByteBuffer bytes) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(copy);
    return putBytes(copy);
  }

  @Override
  default PrimitiveSink putString(CharSequence text, Charset charset) {
    return putBytes(text.toString().getBytes(charset));
  }
}
