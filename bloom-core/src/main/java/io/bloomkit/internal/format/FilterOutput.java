package io.bloomkit.internal.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.bloomkit.internal.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Objects;
import java.util.function.LongSupplier;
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

  /**
   * Writes a whole filter. A chain's count is taken last, so that it covers every key that was
   * written.
   */
  public static void write(
      OutputStream out, Header header, Table[] tables, LongSupplier lastStageKeys)
      throws IOException {
    FilterOutput output = start(out, header);
    for (Table table : tables) {
      output.writeTable(table);
    }
    if (header.growth() != null) {
      output.writeWords(new long[] {lastStageKeys.getAsLong()}, 0, 1);
    }
    output.writeChecksum();
  }

  /** Returns the SHA-256 of what {@code contents} writes. */
  public static byte[] digest(AtomicFile.Contents contents) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      contents.writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return digest.digest();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM must have SHA-256.", e);
    }
  }

  /** Writes the header. The tables follow, and then {@link #writeChecksum}. */
  public static FilterOutput start(OutputStream out, Header header) throws IOException {
    FilterOutput output = new FilterOutput(out, (int) Math.min(BUFFER_BYTES, header.bodyBytes()));
    byte[] bytes = HeaderCodec.encode(header);
    int second = Header.FIXED_BYTES;
    output.checksum.update(bytes, 0, second - Header.CHECKSUM_BYTES);
    output.checksum.update(bytes, second, bytes.length - second - Header.CHECKSUM_BYTES);
    out.write(bytes);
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

  private void writeTable(Table table) throws IOException {
    for (int done = 0; done < table.storedWords(); ) {
      int step = Math.min(table.storedWords() - done, buffer.capacity() / Long.BYTES);
      table.copyWords(done, step, buffer);
      send(step * Long.BYTES);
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
