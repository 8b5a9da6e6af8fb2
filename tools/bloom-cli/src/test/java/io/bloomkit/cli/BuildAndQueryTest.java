package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.BloomFilter;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.stats.RateSample;
import io.bloomkit.testing.Significance;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BuildAndQueryTest extends CommandTestBase {
  @ParameterizedTest
  @EnumSource(names = {"STANDARD", "COUNTING", "SCALABLE"})
  void build_keepsEveryKeyAndItsRate(Variant variant) {
    int probes = 10_000;
    RateSample sample = new RateSample(probes);
    for (int first = 0; first < 30 * 20_000; first += 20_000) {
      build(keys(first, first + 2000), "--variant", variant, "--fpp", "2%").ok();
      assertHolds(filter, keys(first, first + 2000));
      String strangers = keys(first + 2000, first + 2000 + probes);
      sample.addFilter(pipe(strangers, "query", filter, "--present").out().lines().count());
    }
    assertEquals(Variants.name(variant), info(filter).get("variant").getAsString());
    Significance.assertAtMost(0.02, sample);
  }

  @Test
  void build_ofMoreKeysThanStayInMemory_equalsTheLibrarysFilter() throws IOException {
    String lines = keys(0, 700_000);
    build(lines + keys(0, 1000)).ok();
    BloomFilter<String> expected = BloomFilter.create(Funnels.textFunnel(), 700_000, 0.01);
    lines.lines().forEach(expected::put);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    expected.writeTo(bytes);
    assertArrayEquals(bytes.toByteArray(), Files.readAllBytes(filter));
    assertEquals(List.of("keys.bloom"), fileNames());
  }

  @Test
  void build_ofNoKeys_answersNo() {
    build("\n \n").ok();
    assertEquals(new Result(1, "no\ta\n", ""), bloom("query", filter, "a"));
  }

  @Test
  void build_withOneKeyMoreThanExpected_isRefused() throws IOException {
    build(keys(0, 100) + keys(0, 100), "--expected", 100).ok();
    assertRefusedHarmlessly(() -> build(keys(0, 101), "--expected", 100), "101", "--expected");
    build(keys(0, 5000), "--expected", 100, "--variant", "scalable").ok();
    assertHolds(filter, keys(0, 5000));
  }

  @ParameterizedTest
  @CsvSource({
    "--fpp, 0, above 0",
    "--fpp, 1, below 1",
    "--fpp, NaN, NaN",
    "--fpp, '0,01', 0.01",
    "--fpp, 1e-30, 1.0E-30",
    "--expected, 0, from 1",
    "--expected, 1.5, whole number",
    "--expected, 1e15, 1000000000000000",
    "--variant, cuckoo, standard",
    "--keys, float, caseless",
    "--encoding, ebcdic-9, windows-1252",
    "--colour, red, --help"
  })
  void build_withABadOption_isRefused(String option, String value, String part) throws IOException {
    build("a\n").ok();
    assertRefusedHarmlessly(() -> build("b\n", option, value), part);
  }

  @Test
  void build_withABadPath_isRefused() throws IOException {
    Path list = Files.writeString(folder.resolve("keys.txt"), "a\n");
    bloom("build", folder.resolve("none.txt"), "-o", filter).refused("none.txt", "no such file");
    bloom("build", folder, "-o", filter).refused("is a folder");
    bloom("build", list, "-o", folder).refused("not a regular file");
    bloom("build", list, "-o", folder.resolve("none/x")).refused("folder does not exist");
    bloom("build", list, "-o", "-").refused("standard output");
    bloom("build", list, "-o", list).refused("the key file itself");
    assertEquals("a\n", Files.readString(list));
    assertEquals(List.of("keys.txt"), fileNames());
  }

  @Test
  void query_printsInOrderAndExitsAsGrepDoes() throws IOException {
    build("ann\n@bob\n-c\n", "--fpp", "1e-9").ok();
    assertEquals("no\tx\nmaybe\t@bob\n", bloom("query", filter, "x", "@bob").ok());
    assertEquals("maybe\t-c\n", bloom("query", filter, "--", "-c").ok());
    assertEquals(new Result(1, "no\tx\n", ""), bloom("query", filter, "x"));
    assertEquals(new Result(1, "", ""), bloom("query", filter));
    Path list = Files.writeString(folder.resolve("list.txt"), "y\nann\n");
    assertEquals("no\tx\nno\ty\nmaybe\tann\n", bloom("query", filter, "x", "--from", list).ok());
    assertEquals("ann\n", bloom("query", filter, "--from", list, "--present").ok());
    assertEquals("y\n", pipe("y\nann\n", "query", filter, "--from", "-", "--absent").ok());
  }

  @Test
  void query_forTheNameOfAFile_answersAndHints() throws IOException {
    build("ann\n", "--fpp", "1e-9").ok();
    Path list = Files.writeString(folder.resolve("orders.csv"), "ann\n");
    assertEquals("no\t" + list + "\n", bloom("query", filter, list).noted(1, "--from " + list));
    assertEquals(new Result(1, "no\t" + list + "\n", ""), bloom("query", filter, "--", list));
  }

  @Test
  void query_withBadArguments_isRefused() {
    build("1\n", "--keys", "long").ok();
    bloom("query", filter, "1", "one").refused("Key 2", "whole number");
    bloom("query", filter, " ").refused("Key 1 is blank");
    bloom("query", filter, "1", "--keys", "text").refused("holds long keys");
    bloom("query", filter, "1", "--present", "--absent").refused("not both");
    bloom("query", filter, "caf\uFFFD").refused("Argument 3", "UTF-8");
  }

  @Test
  void queryAndInfo_ofADamagedFile_areRefused() throws IOException {
    build(keys(0, 50)).ok();
    byte[] whole = Files.readAllBytes(filter);
    for (int i = 0; i < whole.length; i += 5) {
      byte[] flipped = whole.clone();
      flipped[i] ^= 4;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, i))) {
        Files.write(filter, damaged);
        bloom("query", filter, "key1").refused("keys.bloom");
        bloom("info", filter).refused("keys.bloom");
      }
    }
    Files.writeString(filter, "ann\nbob\n");
    bloom("query", filter, "ann").refused("not a filter file", "bloom build");
    bloom("query", folder, "ann").refused("not a filter file");
  }

  @Test
  void query_withNoVerify_skipsTheChecksum() throws IOException {
    build("ann\n").ok();
    byte[] bytes = Files.readAllBytes(filter);
    bytes[bytes.length - 1] ^= 1;
    Files.write(filter, bytes);
    bloom("query", filter, "ann").refused("damaged");
    assertEquals("maybe\tann\n", bloom("query", filter, "ann", "--no-verify").ok());
  }

  @Test
  void query_takesTheLibrarysFiltersOfEveryBuiltInKey() throws IOException {
    assertFinds(Funnels.textFunnel(), "café", " cafe\u0301\u00a0");
    assertFinds(Funnels.caselessFunnel(), "Straße", "STRASSE");
    assertFinds(Funnels.columnFunnel(), "José Díaz", "jose diaz");
    assertFinds(Funnels.byteArrayFunnel(), " é ".getBytes(UTF_8), " é ");
    assertFinds(Funnels.longFunnel(), Long.MIN_VALUE, "-9223372036854775808");
    assertFinds(Funnels.hexFunnel(), "0abc", "0ABC:17");
    assertFinds(Funnels.integerFunnel(), -7, "-7");
    assertFinds(Funnels.uuidFunnel(), new UUID(10, 11), "00000000-0000-000A-0000-00000000000b");
    assertFinds(Funnels.stringFunnel(UTF_8), "", "");
    assertFinds(Funnels.stringFunnel(UTF_16LE), "é ", "é ");
    assertFinds(Funnels.unencodedCharsFunnel(), "é ", "é ");
  }

  private <T> void assertFinds(Funnel<T> funnel, T key, String line) throws IOException {
    BloomFilter<T> library = BloomFilter.create(funnel, 1, 1e-9);
    library.put(key);
    library.saveTo(filter);
    assertEquals("maybe\t" + line + "\n", bloom("query", filter, line).ok());
    assertEquals("maybe\t" + line + "\n", pipe(line + "\n", "query", filter).ok());
  }

  @Test
  void dedupe_passesEachKeyOnceInOrder() {
    assertEquals("b\na\n b\n\nc\n", pipe("b\na\n b\n\nc\n\na", "dedupe").ok());
    assertEquals("b\na\nc\n", pipe("b\na\n b\n\nc\na", "dedupe", "--keys", "text").ok());
    assertEquals("A\n", pipe("A\na\n", "dedupe", "--keys", "caseless").ok());
    String lines = keys(0, 50_000);
    assertEquals(lines, pipe(lines + lines, "dedupe", "--expected", 100, "--fpp", "1e-12").ok());
  }

  @ParameterizedTest
  @ValueSource(strings = {"build", "query", "add", "remove", "merge", "info", "plan", "dedupe"})
  void help_listsTheCommandAndGivesExamples(String command) {
    assertTrue(bloom("--help").ok().contains("\n  " + command + " "));
    String help = bloom(command, "--help").ok();
    assertTrue(help.substring(help.indexOf("Examples:")).contains("bloom " + command), help);
    assertEquals(help, bloom("help", command).ok());
  }

  @Test
  void missingOrUnknownCommand_isRefused() {
    bloom().refused("build", "--help");
    bloom("biuld").refused("biuld", "--help");
  }
}
