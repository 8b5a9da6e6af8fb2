package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedInputTest extends CommandTestBase {
  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  /** As cat makes of two gzipped files. */
  private static byte[] twoMembers(String first, String second) throws IOException {
    ByteArrayOutputStream both = new ByteArrayOutputStream();
    both.write(gzip(first.getBytes(UTF_8)));
    both.write(gzip(second.getBytes(UTF_8)));
    return both.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "exact"})
  void gzip_givesTheFilterOfItsContents(String type) throws IOException {
    byte[] expected = filterOf(keys(0, 20_000), "--keys", type);
    byte[] packed = twoMembers("\uFEFF" + keys(0, 19_000), keys(19_000, 20_000));
    assertArrayEquals(expected, filterOf(packed, "--keys", type));
    assertArrayEquals(expected, filterOf(trickle(packed), "--keys", type));
    assertArrayEquals(expected, filterOf(gzip(packed), "--keys", type));
    bloom("build", Files.write(folder.resolve("list"), packed), "-o", filter, "--keys", type).ok();
    assertArrayEquals(expected, Files.readAllBytes(filter));
    assertEquals(keys(0, 20_000), pipe(packed, "query", filter, "--present").ok());
  }

  @Test
  void gzippedTable_isATable() throws IOException {
    Path table = Files.write(folder.resolve("a.csv.gz"), twoMembers("n,key\n1,a\n", "2,a\n"));
    bloom("build", table, "-o", filter).refused("--column");
    assertEquals("n,key\n1,a\n", bloom("dedupe", table, "--column", "key").ok());
  }

  @Test
  void gzip_cutAnywhereOrDamaged_isRefused() throws IOException {
    build("a\n").ok();
    byte[] whole = twoMembers("a\nb\n", "c\nd\n");
    int second = gzip("a\nb\n".getBytes(UTF_8)).length;
    List<byte[]> broken = new ArrayList<>();
    for (int length = 2; length < whole.length; length++) {
      if (length != second) {
        broken.add(Arrays.copyOf(whole, length));
      }
    }
    for (int index : new int[] {12, second - 6, second, second + 12}) {
      byte[] flipped = whole.clone();
      flipped[index] ^= 1;
      broken.add(flipped);
    }
    for (byte[] bytes : broken) {
      assertRefusedHarmlessly(
          () -> pipe(bytes, "build", "-", "-o", filter, "--skip-invalid"), "cut short or damaged");
    }
  }

  @Test
  void otherArchivesAndFilters_areNamedEvenForExactKeys() throws IOException {
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      out.putNextEntry(new ZipEntry("list.txt"));
    }
    pipe(zip.toByteArray(), "build", "-", "-o", filter, "--keys", "exact").refused("zip archive");
    byte[] tar = Arrays.copyOf(("\0".repeat(257) + "ustar").getBytes(UTF_8), 1024);
    pipe(gzip(tar), "dedupe").refused("tar archive");
    pipe("BZh91AY&SY", "dedupe").refused("bzcat");
    pipe(filterOf("a\n"), "dedupe").refused("a filter, not a list");
  }

  @Test
  void binaryData_becomesKeysByNoAdvice() {
    byte[] noise = new byte[20_000];
    new Random(1).nextBytes(noise);
    Object build = new Object[] {"build", "-", "-o", filter};
    Result plain = pipe(noise, build);
    plain.refused("binary data");
    assertFalse(plain.err().contains("exact"), plain.err());
    for (String encoding : List.of("UTF-8", "windows-1252", "UTF-16LE", "UTF-16BE")) {
      pipe(noise, build, "--encoding", encoding).refused();
      pipe(noise, build, "--encoding", encoding, "--skip-invalid").refused();
    }
    assertFalse(Files.exists(filter));
  }

  @Test
  void gzippedFilter_asksToBeUnpacked() throws IOException {
    Path packed = Files.write(folder.resolve("keys.bloom.gz"), gzip(filterOf("a\n")));
    bloom("query", packed, "a").refused("Unpack it");
    bloom("info", packed).refused("Unpack it");
  }

  @Test
  void gzippedJson_isJson() throws IOException {
    byte[] expected = filterOf("a\n");
    Path packed = Files.write(folder.resolve("a.json.gz"), gzip("[\"a\"]".getBytes(UTF_8)));
    bloom("build", packed, "-o", filter).ok();
    assertArrayEquals(expected, Files.readAllBytes(filter));
  }
}
