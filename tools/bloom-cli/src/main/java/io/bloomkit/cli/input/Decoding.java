package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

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
 * Gives an input as chunks of {@link Utf8}, each as soon as it has arrived. UTF-8 itself passes
 * unchecked. In any other encoding invalid bytes become NUL, so that the error can name their line.
 */
public final class Decoding {
  /** The most chars in one read. */
  static final int CHUNK = 1 << 16;

  private final InputStream in;
  private final Charset charset;
  private final boolean marked;
  private final Reader reader;
  private final byte[] bytes = new byte[CHUNK];
  private final char[] chars = new char[CHUNK];

  /** A byte-order mark overrules {@code stated}. The stream must support marks. */
  public Decoding(InputStream in, Charset stated) throws IOException {
    ByteOrderMark mark = skipMark(in);
    marked = mark != null;
    charset = mark == null ? stated : Charset.forName(mark.getCharsetName());
    this.in = in;
    reader =
        new InputStreamReader(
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

  boolean converts() {
    return !charset.equals(UTF_8);
  }

  /** Gives null at the end. */
  @Nullable String read() throws IOException {
    int count = converts() ? reader.read(chars) : in.read(bytes);
    if (count < 0) {
      return null;
    }
    return converts()
        ? Utf8.encode(new String(chars, 0, count))
        : new String(bytes, 0, count, ISO_8859_1);
  }
}
