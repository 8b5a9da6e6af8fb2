package io.bloomkit.internal.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.table.HeapTable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads exactly one stored filter, and trusts nothing in it. */
public final class FilterInput {
  /** An array is never more than this many times the size of the data known to be there. */
  private static final int TRUST = 8;

  private final InputStream in;
  private final String name;
  private final CRC32C checksum = new CRC32C();

  /** The length of the file, or 0 for a stream or a pipe, where other data may follow. */
  private final long fileBytes;

  private long position;
  private @Nullable Header header;

  /** Reads something from a stored filter. */
  public interface Reader<R> {
    R read(FilterInput in) throws IOException;
  }

  public FilterInput(InputStream in) {
    this(in, "The stream");
  }

  /** The name is the subject of error messages. */
  public FilterInput(InputStream in, String name) {
    this(in, name, 0);
  }

  private FilterInput(InputStream in, String name, long fileBytes) {
    this.in = Objects.requireNonNull(in, "in");
    this.name = name;
    this.fileBytes = fileBytes;
  }

  /** Reads a file that must hold one filter and nothing else. */
  public static <R> R readFile(Path file, Reader<R> reader) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      return reader.read(of(channel, file));
    }
  }

  /** For an array that must hold one filter and nothing else. */
  public static FilterInput of(byte[] bytes) {
    return new FilterInput(new BufferStream(ByteBuffer.wrap(bytes)), "The array", bytes.length);
  }

  static FilterInput of(FileChannel channel, Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder, not a filter file.");
    }
    return new FilterInput(Channels.newInputStream(channel), file.toString(), channel.size());
  }

  /** Returns the header, which the first call reads. */
  public Header header() throws IOException {
    if (header == null) {
      header = readHeader();
      if (fileBytes > header.fileBytes()) {
        throw error(
            "has " + (fileBytes - header.fileBytes()) + " bytes after the end of its filter.");
      } else if (fileBytes > 0 && fileBytes < header.fileBytes()) {
        throw truncated(fileBytes);
      }
    }
    return header;
  }

  /** Returns the header, which must belong to the given funnel. */
  public Header header(Funnel<?> funnel) throws IOException {
    String objection = header().objectionTo(funnel);
    if (objection != null) {
      throw error(objection);
    }
    return header();
  }

  /** Returns the header, which must belong to the given variant and funnel. */
  public Header header(Variant variant, Funnel<?> funnel) throws IOException {
    Variant found = header().variant();
    if (found != variant) {
      String word = found.name().charAt(0) + found.name().substring(1).toLowerCase(Locale.ROOT);
      throw error(
          "holds %s, not %s. Open it with %s."
              .formatted(
                  Header.describe(found),
                  Header.describe(variant),
                  found == Variant.SNAPSHOT ? "FilterFiles.read" : word + "BloomFilter.readFrom"));
    }
    return header(funnel);
  }

  private Header readHeader() throws IOException {
    ByteBuffer start = ByteBuffer.allocate(Header.FIXED_BYTES).order(LITTLE_ENDIAN);
    fill(start.array(), 0, Integer.BYTES);
    int magic = start.getInt();
    if (magic != HeaderCodec.MAGIC) {
      throw error(describeOther(Integer.reverseBytes(magic)));
    }
    fill(start.array(), Integer.BYTES, Header.FIXED_BYTES - Integer.BYTES);
    int version = Short.toUnsignedInt(start.getShort());
    if (version != HeaderCodec.VERSION) {
      throw error("has format version " + version + ": it is damaged, or needs a newer bloomkit.");
    }
    verifySection(start.array(), 0, "header");
    try {
      byte[] whole = Arrays.copyOf(start.array(), HeaderCodec.length(start.array()));
      fill(whole, Header.FIXED_BYTES, whole.length - Header.FIXED_BYTES);
      verifySection(whole, Header.FIXED_BYTES, "header");
      return SharedHeaders.decode(whole);
    } catch (IllegalArgumentException e) {
      throw error("has an invalid header: " + e.getMessage());
    }
  }

  /** Guava starts with a strategy and a number of probes, and Spark with a version. */
  private static String describeOther(int start) {
    boolean guava = start >>> 24 <= 1 && (start & 0xff0000) != 0;
    if (guava || start == 1 || start == 2) {
      return "is not a bloomkit filter: it starts as one of %s does. Open it with ForeignFilters.readFrom, in bloom-interop."
          .formatted(guava ? "Guava's" : "Spark's");
    }
    return "is not a bloomkit filter, or its first bytes are damaged.";
  }

  /** Reads the next table into an array for a {@link HeapTable}. */
  public long[] readTable(int part) throws IOException {
    int words = header().storedWords(part);
    return readOntoHeap(
        header().bodyBytes(), "Raise -Xmx, or use FilterFiles.map.", unused -> readWords(words));
  }

  /** Runs a reader for a filter of this many bytes, and refuses one that the heap cannot hold. */
  public <R> R readOntoHeap(long bytes, String advice, Reader<R> reader) throws IOException {
    long heap = Runtime.getRuntime().maxMemory();
    try {
      if (bytes <= heap) {
        return reader.read(this);
      }
    } catch (OutOfMemoryError e) {
      // Reported below, like a size that was never worth trying.
    }
    throw error(
        "claims %s MiB, which do not fit in this heap of %s MiB. %s"
            .formatted((bytes >> 20) + 1, heap >> 20, advice));
  }

  /** Reads the rest of a filter that has one table, and checks it. */
  public long[] readSingleTable() throws IOException {
    long[] array = readTable(0);
    readTrailer(true);
    return array;
  }

  /** Allocates as data arrives, so that a lying header costs little memory. */
  private long[] readWords(int count) throws IOException {
    byte[] buffer = new byte[(int) Math.min(FilterOutput.BUFFER_BYTES, (long) count * Long.BYTES)];
    long[] array = HeapTable.newArray(buffer.length / Long.BYTES);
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

  /**
   * Reads what follows the tables.
   *
   * @return the number of keys in a chain's last stage, or 0 for a filter of one table
   */
  public long readTrailer(boolean verify) throws IOException {
    Header header = header();
    long keys = header.growth() == null ? 0 : readBytes(Long.BYTES).getLong();
    if (verify) {
      byte[] stored = new byte[Header.CHECKSUM_BYTES];
      fill(stored, 0, stored.length);
      verifySection(stored, 0, "body");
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
    // If a mapped file is cut short meanwhile, a copy throws, where the checksum would crash the
    // JVM.
    byte[] copy = new byte[Math.min(bytes.limit(), FilterOutput.BUFFER_BYTES)];
    for (int done = 0; done < bytes.limit(); done += copy.length) {
      int step = Math.min(copy.length, bytes.limit() - done);
      bytes.get(done, copy, 0, step);
      checksum.update(copy, 0, step);
    }
  }

  /** Sums the bytes from an index on, and compares with the checksum that they end with. */
  private void verifySection(byte[] bytes, int from, String section) throws IOException {
    int end = bytes.length - Header.CHECKSUM_BYTES;
    checksum.update(bytes, from, end - from);
    if (ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(end) != (int) checksum.getValue()) {
      throw error("is damaged: the checksum of its " + section + " does not match.");
    }
  }

  private void readFully(byte[] bytes, int length) throws IOException {
    fill(bytes, 0, length);
    checksum.update(bytes, 0, length);
  }

  private void fill(byte[] bytes, int offset, int length) throws IOException {
    int read = in.readNBytes(bytes, offset, length);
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
