package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.FilterFiles;
import io.bloomkit.Funnels;
import io.bloomkit.cli.input.Lines;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyInputTest extends CommandTestBase {
  private static final String NAMES = "ann\nzoë\n𝄞 clef\nbob\n";

  @ParameterizedTest
  @ValueSource(strings = {"text", "caseless", "exact", "long", "hex"})
  void savedOnWindows_givesTheSameFilter(String type) throws IOException {
    String clean = type.equals("long") || type.equals("hex") ? "12\n7\n345\n" : NAMES;
    byte[] expected = filterOf(clean.getBytes(UTF_8), "--keys", type);
    String windows = clean.replace("\n", "\r\n");
    for (String encoding : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")) {
      for (String text : List.of(clean, windows, windows.strip())) {
        byte[] saved = ("\uFEFF" + text).getBytes(Charset.forName(encoding));
        assertArrayEquals(expected, filterOf(saved, "--keys", type), encoding);
        assertArrayEquals(expected, filterOf(trickle(saved), "--keys", type), encoding);
      }
    }
  }

  @Test
  void text_ignoresBlanksSpacesAndComposition() throws IOException {
    String messy = "\n  ann\t\r\rzoe\u0308\u00a0\r\n \u3000\n𝄞 clef\n\uFEFFbob";
    assertArrayEquals(filterOf(NAMES.getBytes(UTF_8)), filterOf(messy.getBytes(UTF_8)));
  }

  @Test
  void exact_keepsEveryByte() throws IOException {
    filterOf(" a\n\n\u00ff\0\rb\n".getBytes(ISO_8859_1), "--keys", "exact", "--fpp", "1e-9");
    var library = FilterFiles.read(filter, Funnels.byteArrayFunnel());
    for (String key : List.of(" a", "", "\u00ff\0\rb")) {
      assertTrue(library.mightContain(key.getBytes(ISO_8859_1)), key);
    }
    assertFalse(library.mightContain(new byte[] {'a'}));
  }

  @Test
  void otherEncoding_isRefusedUntilItIsNamed() throws IOException {
    String text = "ann\r\n\r\nzoë\r\n";
    byte[] expected = filterOf(text.getBytes(UTF_8));
    assertRefusedHarmlessly(
        () -> pipe(text.getBytes(ISO_8859_1), "build", "-", "-o", filter), "Line 3", "--encoding");
    assertRefusedHarmlessly(
        () -> pipe(text.getBytes(UTF_16LE), "build", "-", "-o", filter), "Line 1", "UTF-16LE");
    assertRefusedHarmlessly(() -> build(text, "--encoding", "US-ASCII"), "Line 3", "US-ASCII");
    assertArrayEquals(expected, filterOf(text.getBytes(ISO_8859_1), "--encoding", "windows-1252"));
    assertArrayEquals(expected, filterOf(text.getBytes(UTF_16LE), "--encoding", "UTF-16LE"));
  }

  @ParameterizedTest
  @CsvSource({
    "long, secret",
    "long, 1.23E+15",
    "long, '1,000'",
    "long, 9223372036854775808",
    "long, 18446744073709551617",
    "int, 2147483648",
    "hex, secret",
    "hex, 0x12",
    "hex, ab12:many",
    "hex, :123"
  })
  void lineOfAnotherType_isRefusedByNumberWithoutShowingIt(String type, String line) {
    Result result = build("1\n\n" + line + "\n4\n", "--keys", type);
    result.refused("Line 3 of standard input", "--keys text");
    assertFalse(result.err().contains(line));
    assertFalse(Files.exists(filter));
  }

  @Test
  void severalFiles_giveOneFilter() throws IOException {
    byte[] expected = filterOf(keys(0, 30));
    Path unfinished = file("a.txt", keys(0, 10).strip());
    Path marked = file("b.txt", "\uFEFF" + keys(5, 20));
    pipe(keys(20, 30), "build", unfinished, marked, "-", "-o", filter).ok();
    assertArrayEquals(expected, Files.readAllBytes(filter));
    assertRefusedHarmlessly(
        () -> bloom("build", marked, folder.resolve("c.txt"), "-o", filter), "c.txt");
  }

  @Test
  void comments_areSkippedInAList() throws IOException {
    assertArrayEquals(filterOf("a\n/b\n"), filterOf("// one\na\n//\n/b", "--comment", "//"));
    build("a\n", "--comment", "").refused("--comment is empty");
  }

  @Test
  void oneBadByte_isSkippedOnRequestAndTheOtherLinesSurvive() throws IOException {
    byte[] list = "ann\nbad\u00ff\ncontrase\u00c3\u00b1a\nnul\0\n".getBytes(ISO_8859_1);
    byte[] expected = filterOf("ann\ncontraseña\n");
    assertRefusedHarmlessly(
        () -> pipe(list, "build", "-", "-o", filter), "Line 2", "--skip-invalid");
    pipe(list, "build", "-", "-o", filter, "--skip-invalid").noted(0, "2 invalid lines", "line 2");
    assertArrayEquals(expected, Files.readAllBytes(filter));
  }

  @Test
  void skipInvalid_ofNearlyEveryLine_isRefused() throws IOException {
    build("1\n", "--keys", "long").ok();
    assertRefusedHarmlessly(
        () -> build(keys(0, 50) + "7\n", "--keys", "long", "--skip-invalid"), "50 invalid lines");
  }

  @Test
  void loneReturns_thatWouldMakeOneExactKey_areRefused() {
    pipe("a\rb\ra\r", "dedupe").refused("lone CR", "--keys text");
  }

  @Test
  void longestLine_isAKeyAndOneByteMoreIsRefused() {
    String longest = "x".repeat(Lines.MAX_BYTES);
    build("a\n" + longest + "\r\nb\n", "--keys", "exact").ok();
    assertEquals("maybe\t" + longest + "\n", pipe(longest, "query", filter).ok());
    build("a\n" + longest + "x\n").refused("Line 2", "1 MiB");
  }

  @Test
  void endlessLine_isRefused() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            Arrays.fill(into, offset, offset + length, (byte) 'x');
            return length;
          }
        };
    pipe(endless, "build", "-", "-o", filter).refused("Line 1", "1 MiB");
  }

  @Test
  void inputOfOnlyLineEnds_fitsTheBatches() {
    String ends = "\n".repeat(200_000);
    build(ends, "--keys", "exact").ok();
    assertEquals(ends, pipe(ends, "query", filter, "--present").ok());
  }
}
