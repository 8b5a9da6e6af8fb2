package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bloomkit.cli.terminal.Failure;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Unpacks gzip, and refuses the other binary formats that get mistaken for a list. */
public final class Archives {
  /** How every gzip stream starts, as Latin-1. */
  private static final String GZIP = "\037\213";

  /** Enough for the furthest signature, which is tar's. */
  private static final int START_BYTES = 512;

  /** A list is seldom packed even twice, and each layer takes memory. */
  private static final int MAX_LAYERS = 4;

  private record Format(int offset, String signature, String description) {}

  private static final List<Format> REFUSED =
      List.of(
          new Format(0, "PK\3\4", "a zip archive or a workbook. Use unzip -p, or save it as CSV"),
          new Format(0, "\320\317\21\340", "an Office document. Save it as CSV"),
          new Format(4, "1AY&SY", "packed with bzip2. Pipe it through bzcat"),
          new Format(0, "\3757zXZ\0", "packed with xz. Pipe it through xzcat"),
          new Format(0, "(\265/\375", "packed with zstd. Pipe it through zstdcat"),
          new Format(0, "7z\274\257'\34", "a 7z archive. Pipe it through 7z x -so"),
          new Format(257, "ustar\0", "a tar archive. Pipe it through tar -xO"),
          new Format(257, "ustar  \0", "a tar archive. Pipe it through tar -xO"),
          new Format(0, "\211BKF", "a filter, not a list of keys"),
          new Format(0, GZIP, "packed with gzip too many times. Pipe it through zcat"));

  private Archives() {}

  /** Returns the contents of a stream, which is known in errors by {@code name}. */
  public static InputStream unpack(InputStream source, String name) throws IOException {
    InputStream in = new BufferedInputStream(source, Decoding.CHUNK);
    String start = peek(in);
    for (int layer = 0; layer < MAX_LAYERS && start.startsWith(GZIP); layer++) {
      in = new BufferedInputStream(Gzip.open(in, name));
      start = peek(in);
    }
    for (Format format : REFUSED) {
      if (start.startsWith(format.signature, format.offset)) {
        throw new Failure("Cannot read %s: it is %s.", name, format.description);
      }
    }
    return in;
  }

  /** Looks only at what has arrived, so that a short first line on a pipe is not held back. */
  private static String peek(InputStream in) throws IOException {
    byte[] start = new byte[START_BYTES];
    in.mark(START_BYTES);
    int length = Math.max(0, in.read(start));
    if (length == 1 && start[0] == GZIP.charAt(0)) {
      length += in.readNBytes(start, 1, 1);
    }
    in.reset();
    return new String(start, 0, length, ISO_8859_1);
  }

  /**
   * The JDK's own gzip stream ends without an error at a damaged second member, or when a pipe
   * pauses between members. Both would lose keys.
   */
  private static final class Gzip extends ProxyInputStream {
    private final String name;

    private Gzip(InputStream unpacked, String name) {
      super(unpacked);
      this.name = name;
    }

    static InputStream open(InputStream packed, String name) {
      try {
        return new Gzip(
            GzipCompressorInputStream.builder()
                .setInputStream(packed)
                .setDecompressConcatenated(true)
                .get(),
            name);
      } catch (IOException e) {
        throw damaged(name, e);
      }
    }

    @Override
    protected void handleIOException(IOException e) {
      throw damaged(name, e);
    }

    private static Failure damaged(String name, IOException cause) {
      return new Failure(
          "Cannot read %s: its gzip data is cut short or damaged. %s",
          name, cause instanceof EOFException ? "It ends early." : Failure.reason(cause));
    }
  }
}
