package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/**
 * Gives an input as chunks of UTF-8, each as soon as it has arrived. UTF-8 itself passes unchecked.
 * In any other encoding invalid bytes become NUL, so that the error can name their line.
 */
public final class Decoding {
  /** The most bytes in one chunk. */
  public static final int CHUNK = 1 << 16;

  private final InputStream in;
  private final Charset charset;
  private final boolean marked;
  private final @Nullable Reader reader;

  /** A char takes up to three bytes of UTF-8. */
  private final char[] chars = new char[CHUNK / 3];

  /** A byte-order mark overrules {@code stated}. */
  public Decoding(InputStream source, Charset stated) throws IOException {
    in = new BufferedInputStream(source);
    ByteOrderMark mark = skipMark(in);
    marked = mark != null;
    charset = mark == null ? stated : Charset.forName(mark.getCharsetName());
    reader =
        charset.equals(UTF_8)
            ? null
            : new InputStreamReader(
                in,
                charset
                    .newDecoder()
                    .replaceWith("\0")
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .onUnmappableCharacter(CodingErrorAction.REPLACE));
  }

  private static @Nullable ByteOrderMark skipMark(InputStream in) throws IOException {
    in.mark(1);
    int first = in.read();
    in.reset();
    // Looking for a mark waits for four bytes, which would hold back a short first line.
    if (first > 0 && first < 0xef) {
      return null;
    }
    in.mark(Integer.BYTES);
    ByteOrderMark mark =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get()
            .getBOM();
    in.reset();
    in.skipNBytes(mark == null ? 0 : mark.length());
    return mark;
  }

  public static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(
          "'" + name + "' is not a known encoding, such as UTF-8, UTF-16LE or windows-1252");
    }
  }

  public Charset charset() {
    return charset;
  }

  /** Returns whether the input began with a byte-order mark. */
  public boolean marked() {
    return marked;
  }

  /** Returns the length of the next chunk, or -1 at the end. */
  int read(byte[] into, int offset) throws IOException {
    if (reader == null) {
      return in.read(into, offset, CHUNK);
    }
    int count = reader.read(chars);
    if (count < 0) {
      return -1;
    }
    byte[] utf8 = new String(chars, 0, count).getBytes(UTF_8);
    System.arraycopy(utf8, 0, into, offset, utf8.length);
    return utf8.length;
  }
}
