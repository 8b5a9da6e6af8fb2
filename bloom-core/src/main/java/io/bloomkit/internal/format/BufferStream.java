package io.bloomkit.internal.format;

import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Reads a buffer and moves its position. Unlike the JDK's stream over an array, it takes no lock.
 */
final class BufferStream extends InputStream {
  private final ByteBuffer bytes;

  BufferStream(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  @Override
  public int read() {
    return bytes.hasRemaining() ? Byte.toUnsignedInt(bytes.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    int count = Math.min(length, bytes.remaining());
    bytes.get(into, offset, count);
    return count == 0 && length > 0 ? -1 : count;
  }

  @Override
  public int available() {
    return bytes.remaining();
  }
}
