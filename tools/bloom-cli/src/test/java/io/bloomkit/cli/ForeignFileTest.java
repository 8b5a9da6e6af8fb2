package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ForeignFileTest extends CommandTestBase {
  private static final int MEMBERS = 300;
  private static final List<String> TEXTS = lines(i -> i == 0 ? "" : " Zoe\u0308" + i);
  private static final List<String> NUMBERS = lines(i -> Integer.toString(i * 7919 - 5000));
  private static final List<String> DIGESTS = lines(i -> HexFormat.of().toHexDigits(i * -7919));

  private static List<String> lines(Function<Integer, String> line) {
    return IntStream.range(0, 5 * MEMBERS).boxed().map(line).toList();
  }

  @Test
  void query_answersAsGuavaDoes() throws IOException {
    checkGuava("text", Funnels.stringFunnel(UTF_8), TEXTS, line -> line);
    checkGuava("chars", Funnels.unencodedCharsFunnel(), TEXTS, line -> line);
    checkGuava("exact", Funnels.byteArrayFunnel(), TEXTS, line -> line.getBytes(UTF_8));
    checkGuava("hex", Funnels.byteArrayFunnel(), DIGESTS, HexFormat.of()::parseHex);
    checkGuava("long", Funnels.longFunnel(), NUMBERS, Long::valueOf);
    checkGuava("int", Funnels.integerFunnel(), NUMBERS, Integer::valueOf);
  }

  @Test
  void query_answersAsSparkDoes() throws IOException {
    checkSpark("text", TEXTS, line -> line);
    checkSpark("hex", DIGESTS, HexFormat.of()::parseHex);
    checkSpark("long", NUMBERS, Long::valueOf);
    checkSpark("int", NUMBERS, Integer::valueOf);
    assertEquals("Spark V2", info(filter).get("format").getAsString());
    bloom("query", filter, "a", "--keys", "chars").refused("no chars keys");
  }

  @Test
  void info_agreesWithGuava() throws IOException {
    BloomFilter<Long> guava = checkGuava("long", Funnels.longFunnel(), NUMBERS, Long::valueOf);
    assertEquals("Guava MURMUR128_MITZ_64", info(filter).get("format").getAsString());
    assertEquals(guava.expectedFpp(), info(filter).get("currentFpp").getAsDouble(), 1e-12);
    assertEquals(Files.size(filter), info(filter).get("fileBytes").getAsLong());
  }

  @Test
  void wrongUseOrDamage_isRefused() throws IOException {
    checkGuava("long", Funnels.longFunnel(), NUMBERS, Long::valueOf);
    bloom("query", filter, "1").refused("Guava", "--keys");
    bloom("query", filter, "1", "--keys", "caseless").refused("no caseless keys");
    bloom("query", filter, "abc", "--keys", "hex").refused("odd number");
    assertRefusedHarmlessly(() -> bloom("add", filter, "1"), "only query and info");
    Files.write(filter, Arrays.copyOf(Files.readAllBytes(filter), 50));
    bloom("info", filter).refused("damaged");
    bloom("query", filter, "1", "--keys", "long").refused("damaged");
  }

  @Test
  void fileOfTheGoTool_isNamed() throws IOException {
    // Version, capacity, rate, probes, bits, count and one word, all little-endian.
    ByteBuffer file = ByteBuffer.allocate(56).order(ByteOrder.LITTLE_ENDIAN);
    file.putLong(1).putLong(6).putDouble(0.01).putLong(7).putLong(57).putLong(0).putLong(0);
    Files.write(filter, file.array());
    bloom("info", filter).refused("Go tool");
    bloom("query", filter, "a").refused("Go tool");
    bloom("add", filter, "a").refused("Go tool");
  }

  private <T> BloomFilter<T> checkGuava(
      String type, Funnel<T> funnel, List<String> lines, Function<String, T> key)
      throws IOException {
    BloomFilter<T> guava = BloomFilter.create(funnel, MEMBERS, 0.1);
    lines.stream().limit(MEMBERS).map(key).forEach(guava::put);
    try (OutputStream out = Files.newOutputStream(filter)) {
      guava.writeTo(out);
    }
    assertAnswers(type, lines, line -> guava.mightContain(key.apply(line)));
    return guava;
  }

  private void checkSpark(String type, List<String> lines, Function<String, Object> key)
      throws IOException {
    var spark = org.apache.spark.util.sketch.BloomFilter.create(MEMBERS, 0.1);
    lines.stream().limit(MEMBERS).map(key).forEach(spark::put);
    try (OutputStream out = Files.newOutputStream(filter)) {
      spark.writeTo(out);
    }
    assertAnswers(type, lines, line -> spark.mightContain(key.apply(line)));
  }

  private void assertAnswers(String type, List<String> lines, Predicate<String> original) {
    Object arguments = lines.subList(0, MEMBERS + 50).toArray();
    String input = String.join("\n", lines.subList(MEMBERS + 50, lines.size()));
    assertEquals(
        lines.stream().map(line -> (original.test(line) ? "maybe\t" : "no\t") + line).toList(),
        pipe(input, "query", filter, "--keys", type, "--from", "-", "--", arguments)
            .ok()
            .lines()
            .toList(),
        type);
  }
}
