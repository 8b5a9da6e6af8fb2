package io.bloomkit.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32C;

/** Reads exactly one stored filter, and trusts nothing in it. */
public final class FilterInput {
  /** The name in errors about a stream, which has none of its own. */
  public static final String STREAM = "The stream";

  /** An array is never more than this many times the size of the data known to be there. */
  private static final int TRUST = 8;

  private final InputStream in;
  private final String name;
  private final CRC32C checksum = new CRC32C();

  /** The length of the file, or 0 for a stream or a pipe, where other data may follow. */
  private final long fileBytes;

  private long position;

  public FilterInput(InputStream in, String name) {
    this(in, name, 0);
  }

  private FilterInput(InputStream in, String name, long fileBytes) {
    this.in = Objects.requireNonNull(in, "in");
    this.name = name;
    this.fileBytes = fileBytes;
  }

  /** Reads a file that must hold one filter and nothing else. */
  public static FilterInput of(FileChannel channel, Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder, not a filter file.");
    }
    return new FilterInput(Channels.newInputStream(channel), file.toString(), channel.size());
  }

  public Header readHeader() throws IOException {
    Header header = HeaderCodec.read(this);
    if (fileBytes > header.fileBytes()) {
      throw error(
          "has " + (fileBytes - header.fileBytes()) + " bytes after the end of its filter.");
    } else if (fileBytes > 0 && fileBytes < header.fileBytes()) {
      throw truncated(fileBytes);
    }
    return header;
  }

  /** Reads a header that must belong to the given kind of filter and funnel. */
  public Header readHeader(Kind kind, String funnelId) throws IOException {
    Header header = readHeader();
    Kind found = header.kind();
    if (found != kind) {
      throw error(
          "holds a %s, not a %s. Open it with %s."
              .formatted(found.description, kind.description, found.reader));
    }
    checkFunnel(header, funnelId);
    return header;
  }

  public void checkFunnel(Header header, String funnelId) throws IOException {
    String stored = header.funnelId();
    if (!stored.equals(funnelId)) {
      throw error(
          "holds %s keys, but was opened with %s. Open it with %s."
              .formatted(stored, FunnelIds.source(funnelId), FunnelIds.source(stored)));
    }
  }

  /** Reads the next table into an array for a {@link HeapTable}. */
  public long[] readTable(Header header, int part) throws IOException {
    if (header.bodyBytes() > Runtime.getRuntime().maxMemory()) {
      throw tooLarge(header);
    }
    try {
      return readWords(header.storedWords(part));
    } catch (OutOfMemoryError e) {
      throw tooLarge(header);
    }
  }

  /** Reads the rest of a filter that has one table, and checks it. */
  public long[] readSingleTable(Header header) throws IOException {
    long[] array = readTable(header, 0);
    readTrailer(header, true);
    return array;
  }

  /** Allocates as data arrives, so that a lying header costs little memory. */
  private long[] readWords(int count) throws IOException {
    byte[] buffer = new byte[(int) Math.min(FilterOutput.BUFFER_BYTES, (long) count * Long.BYTES)];
    long[] array = HeapTable.newArray(0);
    for (int done = 0; done < count; ) {
      int step = Math.min(count - done, buffer.length / Long.BYTES);
      readFully(buffer, step * Long.BYTES);
      if (HeapTable.PAD + done + step > array.length) {
        long known = (long) done + step + availableWords();
        int room = count;
        while (room > known * TRUST) {
          room /= TRUST;
        }
        array = Arrays.copyOf(array, HeapTable.PAD + Math.max(room, done + step));
      }
      ByteBuffer.wrap(buffer)
          .order(LITTLE_ENDIAN)
          .asLongBuffer()
          .get(array, HeapTable.PAD + done, step);
      done += step;
    }
    return array;
  }

  private int availableWords() {
    try {
      return Math.max(0, in.available()) / Long.BYTES;
    } catch (IOException e) {
      // Only a hint, which a channel over a pipe cannot give. A real fault shows in the next read.
      return 0;
    }
  }

  private IOException tooLarge(Header header) {
    return error(
        "claims %s MiB, which do not fit in this heap of %s MiB. Raise -Xmx, or use FilterFiles.map."
            .formatted((header.bodyBytes() >> 20) + 1, Runtime.getRuntime().maxMemory() >> 20));
  }

  /**
   * Reads what follows the tables.
   *
   * @return the number of keys in a scalable filter's last stage, or 0 for other kinds
   */
  public long readTrailer(Header header, boolean verify) throws IOException {
    long keys = header.growth() == null ? 0 : readBytes(Long.BYTES).getLong();
    if (verify) {
      verifyChecksum("body");
    }
    if (keys < 0 || keys > header.parts().get(header.parts().size() - 1).capacity()) {
      throw error("is damaged: its last stage cannot hold the " + keys + " keys that it claims.");
    }
    return keys;
  }

  public ByteBuffer readBytes(int length) throws IOException {
    byte[] bytes = new byte[length];
    readFully(bytes, length);
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  /** Counts bytes that the caller took past the stream into the checksum. */
  void sum(ByteBuffer bytes) {
    checksum.update(bytes.duplicate());
  }

  void verifyChecksum(String section) throws IOException {
    int computed = (int) checksum.getValue();
    byte[] stored = new byte[Integer.BYTES];
    fill(stored, stored.length);
    if (ByteBuffer.wrap(stored).order(LITTLE_ENDIAN).getInt() != computed) {
      throw error("is damaged: the checksum of its " + section + " does not match.");
    }
  }

  private void readFully(byte[] bytes, int length) throws IOException {
    fill(bytes, length);
    checksum.update(bytes, 0, length);
  }

  private void fill(byte[] bytes, int length) throws IOException {
    int read = in.readNBytes(bytes, 0, length);
    position += read;
    if (read < length) {
      throw truncated(position);
    }
  }

  EOFException truncated(long bytes) {
    return new EOFException(
        name + " is truncated: the filter ends early, after " + bytes + " bytes.");
  }

  public IOException error(String predicate) {
    return new IOException(name + " " + predicate);
  }
}
