package io.bloomkit.redis.internal.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.bloomkit.BloomView;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.layout.PairedLayout;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a filter in the file format and writes it into a new generation, a segment at a time. */
public final class Upload extends OutputStream {
  private static final int CHECKSUM_BYTES = 4;
  private static final int MAX_HEADER_BYTES = 1 << 13;

  private final FilterName name;
  private final Funnel<?> funnel;
  private final Function<Header, Build> begin;

  /** Collects first the header and then each segment. */
  private ByteBuffer piece;

  private @Nullable Build build;
  private int sent;

  private Upload(
      FilterName name, Funnel<?> funnel, Function<Header, Build> begin, int headerBytes) {
    this.name = name;
    this.funnel = funnel;
    this.begin = begin;
    this.piece = ByteBuffer.allocate(headerBytes);
  }

  /** Copies the source into the build that {@code begin} gives for its header, and commits that. */
  public static void copy(
      BloomView<?> source, FilterName name, Funnel<?> funnel, Function<Header, Build> begin) {
    long headerBytes = source.serializedSize() - source.sizeInBytes() - CHECKSUM_BYTES;
    // Only a scalable filter that grows just now can be out of range, and it is refused anyway.
    boolean plausible = headerBytes > 0 && headerBytes <= MAX_HEADER_BYTES;
    try (Upload upload =
        new Upload(name, funnel, begin, plausible ? (int) headerBytes : MAX_HEADER_BYTES)) {
      source.writeTo(upload);
      upload.commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    // What follows the last segment is the checksum, which is too short to fill a piece.
    for (int done = 0; done < length; ) {
      int step = Math.min(length - done, piece.remaining());
      piece.put(bytes, offset + done, step);
      done += step;
      if (!piece.hasRemaining()) {
        if (build == null) {
          start();
        } else {
          send(build.shards());
        }
      }
    }
  }

  private void start() throws IOException {
    Header header = new FilterInput(new ByteArrayInputStream(piece.array()), "The filter").header();
    PairedLayout layout = check(header);
    piece = ByteBuffer.allocate(layout.segmentWords(0) * Long.BYTES).order(LITTLE_ENDIAN);
    build = begin.apply(header);
  }

  private PairedLayout check(Header header) {
    if (header.variant() != Variant.STANDARD && header.variant() != Variant.COUNTING) {
      throw new IllegalArgumentException(
          "Only a standard or a counting filter can be shared, not a " + header.summary() + ".");
    } else if (header.objectionTo(funnel) != null) {
      throw new IllegalArgumentException("The filter " + header.objectionTo(funnel));
    }
    if (header.layout() instanceof PairedLayout layout
        && layout.segments() <= Generation.MAX_SHARDS) {
      return layout;
    }
    throw new IllegalArgumentException(
        "A filter whose layout is %s cannot be cut into shards. Build it with Shape.of."
            .formatted(header.layout()));
  }

  private void send(Shards shards) {
    long[] words = new long[piece.limit() / Long.BYTES];
    piece.flip().asLongBuffer().get(words);
    if (!shards.write(sent++, words)) {
      throw Losses.whileBuilding(name);
    }
    piece.clear().limit(shards.segmentWords(sent) * Long.BYTES);
  }

  private void commit() throws IOException {
    if (build == null || sent != build.shards().segments() || piece.position() != CHECKSUM_BYTES) {
      throw new IOException("The filter did not write as many bytes as its header says.");
    }
    build.commit();
  }

  @Override
  public void close() {
    if (build != null) {
      build.close();
    }
  }
}
