package io.bloomkit.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * Writes one stored filter. Words are copied before they are summed and written, so the checksum
 * matches even while other threads change them.
 */
public final class FilterOutput {
  static final int BUFFER_BYTES = 1 << 16;

  private final OutputStream out;
  private final ByteBuffer buffer;
  private final CRC32C checksum = new CRC32C();

  /** Writes the header. The tables follow, and then {@link #writeChecksum}. */
  public static FilterOutput start(OutputStream out, Header header) throws IOException {
    FilterOutput output = new FilterOutput(out, (int) Math.min(BUFFER_BYTES, header.fileBytes()));
    HeaderCodec.write(header, output);
    return output;
  }

  private FilterOutput(OutputStream out, int bufferBytes) {
    this.out = Objects.requireNonNull(out, "out");
    this.buffer = ByteBuffer.allocate(bufferBytes).order(LITTLE_ENDIAN);
  }

  public void writeWords(long[] words, int offset, int count) throws IOException {
    for (int done = 0; done < count; ) {
      int step = Math.min(count - done, buffer.capacity() / Long.BYTES);
      buffer.asLongBuffer().put(words, offset + done, step);
      send(step * Long.BYTES);
      done += step;
    }
  }

  public void writeLong(long value) throws IOException {
    buffer.putLong(0, value);
    send(Long.BYTES);
  }

  /** Writes from index 0 to the limit, leaving the position alone. */
  public void writeBytes(ByteBuffer bytes) throws IOException {
    for (int done = 0; done < bytes.limit(); ) {
      int step = Math.min(bytes.limit() - done, buffer.capacity());
      bytes.get(done, buffer.array(), 0, step);
      send(step);
      done += step;
    }
  }

  /** Writes the checksum of all bytes so far, other than checksums. */
  public void writeChecksum() throws IOException {
    buffer.putInt(0, (int) checksum.getValue());
    out.write(buffer.array(), 0, Integer.BYTES);
  }

  private void send(int length) throws IOException {
    checksum.update(buffer.array(), 0, length);
    out.write(buffer.array(), 0, length);
  }
}
