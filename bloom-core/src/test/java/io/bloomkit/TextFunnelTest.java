package io.bloomkit;

import static io.bloomkit.Funnels.byteArrayFunnel;
import static io.bloomkit.Funnels.caselessFunnel;
import static io.bloomkit.Funnels.columnFunnel;
import static io.bloomkit.Funnels.stringFunnel;
import static io.bloomkit.Funnels.textFunnel;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.text.Normalizer.Form.NFC;
import static java.text.Normalizer.Form.NFD;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.hash.Spaces;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextFunnelTest {
  /** What release 1.0.0 computed, with the tables of the JDK that runs this. */
  private static long jdkHash(String key, boolean caseless) {
    String text = Spaces.strip(key);
    if (caseless) {
      StringBuilder folded = new StringBuilder();
      Normalizer.normalize(text, NFD)
          .codePoints()
          .flatMap(
              c ->
                  Character.toString(Character.toLowerCase(c))
                      .toUpperCase(Locale.ROOT)
                      .codePoints())
          .forEachOrdered(c -> folded.appendCodePoint(Character.toLowerCase(c)));
      text = folded.toString();
    }
    return byteArrayFunnel().hash(Normalizer.normalize(text, NFC).getBytes(UTF_8));
  }

  private static void assertAgreesWithJdk(String key) {
    for (Funnel<CharSequence> funnel : List.of(textFunnel(), caselessFunnel())) {
      long expected = jdkHash(key, funnel.equals(caselessFunnel()));
      long hash = funnel.hash(key);
      assertTrue(
          hash == expected || Hashes.isMarked(hash),
          () -> funnel + " " + key.codePoints().mapToObj(Integer::toHexString).toList());
    }
  }

  @Test
  void randomMixturesOfMarksAndLettersAgreeWithTheJdk() {
    int[] active =
        IntStream.range(0, 0x1f000)
            .filter(
                c ->
                    Character.getType(c) == Character.NON_SPACING_MARK
                        || Character.getType(c) == Character.COMBINING_SPACING_MARK
                        || Character.isUpperCase(c)
                        || (c >= 0x1100 && c < 0x1200)
                        || (!Normalizer.isNormalized(Character.toString(c), NFD)
                            && (c < 0xac40 || c > 0xd7a3)))
            .toArray();
    Random random = new Random(160);
    for (int c : active) {
      assertAgreesWithJdk("a" + Character.toString(c) + "\u0323");
    }
    for (int i = 0; i < 5000; i++) {
      // Neighbours in the code charts are the ones that combine.
      int near = random.nextInt(active.length);
      StringBuilder key = new StringBuilder();
      for (int left = random.nextInt(i % 500 == 0 ? 1500 : 6); left >= 0; left--) {
        int index = random.nextInt(3) == 0 ? random.nextInt(600) : near + random.nextInt(40);
        key.appendCodePoint(active[index % active.length]);
      }
      assertAgreesWithJdk(Normalizer.normalize(key, i % 2 == 0 ? NFD : NFC));
      assertAgreesWithJdk(key.toString());
    }
    List.of("\u1100\u1161\u11a8", "\uac00\u11a8", "\uac01\u11a8", "É\ud800", "\udc00é\ud800")
        .forEach(TextFunnelTest::assertAgreesWithJdk);
  }

  @Test
  void asciiOfEveryLengthAgreesWithTheJdk() {
    Random random = new Random(161);
    for (int length = 0;
        length < 2100;
        length += length < 300 || length % 1024 < 40 || length % 1024 > 990 ? 1 : 17) {
      String key = new String(random.ints(length, 0, 0x80).toArray(), 0, length);
      assertAgreesWithJdk(key);
      assertAgreesWithJdk("  " + key + "É ");
      assertEquals(byteArrayFunnel().hash(key.getBytes(UTF_8)), stringFunnel(UTF_8).hash(key));
    }
  }

  @Test
  void everyCodePointHasItsPinnedHash() {
    long[] sums = new long[3];
    for (int c = 0; c < 0x32000; c++) {
      String key = "a" + Character.toString(c) + "\u0323";
      sums[0] = 31 * sums[0] + textFunnel().hash(key);
      sums[1] = 31 * sums[1] + caselessFunnel().hash(key);
      sums[2] = 31 * sums[2] + columnFunnel().hash(key);
    }
    assertArrayEquals(
        new long[] {0xbca42de4dea89989L, 0x040afd796c5dabd4L, 0xfdccf79b67da70d3L}, sums);
  }

  @Test
  void charactersNewerThanJdk17AreNormalisedOnAnyJdk() {
    assertEquals(textFunnel().hash("a\u0897\u0323"), textFunnel().hash("\u1ea1\u0897"));
    assertEquals(caselessFunnel().hash("\u2c2f"), caselessFunnel().hash("\u2c5f"));
    assertNotEquals(textFunnel().hash("\u2c2f"), textFunnel().hash("\u2c5f"));
  }

  /** A sort by insertion, as in the JDK, would need minutes for this. */
  @Test
  void aLongRunOfMarksIsSorted() {
    String above = "\u0301".repeat(300_000);
    String below = "\u0323".repeat(300_000);
    long expected = stringFunnel(UTF_8).hash("\u1ea1" + below.substring(1) + above);
    assertEquals(expected, textFunnel().hash("a" + above + below));
    assertEquals(expected, caselessFunnel().hash("A" + above + below));
  }

  @Test
  void otherSinksGetTheNormalBytes() {
    List<String> fields = new ArrayList<>();
    PrimitiveSink sink =
        (PrimitiveSink)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PrimitiveSink.class},
                (proxy, method, arguments) -> {
                  fields.add(new String((byte[]) arguments[0], UTF_8));
                  return proxy;
                });
    List.of(textFunnel(), caselessFunnel(), columnFunnel())
        .forEach(funnel -> funnel.funnel(" Jose\u0301 ", sink));
    assertEquals(List.of("José", "josé", "jose"), fields);
  }

  private static List<String> keysOfEveryKind() {
    return List.of(
        "",
        "Ab",
        " Padded word ",
        "Someone.Else@example.com",
        "Long".repeat(2000),
        "Ключ",
        "한글",
        "Ключ, 鍵 and 😀".repeat(500),
        "Cafe\u0301");
  }

  @Test
  void hashingShortAsciiAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    String[] keys =
        IntStream.rangeClosed(0, 32).mapToObj("aB".repeat(16)::substring).toArray(String[]::new);
    for (Funnel<CharSequence> funnel :
        List.of(stringFunnel(UTF_8), textFunnel(), caselessFunnel())) {
      long fewest = Long.MAX_VALUE;
      // The first rounds load the tables.
      for (int round = 0; round < 10; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (String key : keys) {
          funnel.hash(key);
        }
        fewest = Math.min(fewest, threads.getCurrentThreadAllocatedBytes() - before);
      }
      assertEquals(0, fewest, funnel.id());
    }
  }

  @Test
  void loneSurrogatesAreQuestionMarksEvenIfTheColumnFunnelDropsWhatIsBetweenThem() {
    for (String end : List.of("", "x".repeat(40), "e\u0301")) {
      String lone = "a\ud83d \ude00" + end;
      for (Funnel<CharSequence> funnel :
          List.of(stringFunnel(UTF_8), textFunnel(), caselessFunnel(), columnFunnel())) {
        assertEquals(funnel.hash("a? ?" + end), funnel.hash(lone), funnel.id());
      }
    }
  }

  @Test
  void longKeysHashAsTheJdkNormalisesThem() {
    keysOfEveryKind().forEach(key -> assertEquals(jdkHash(key, true), caselessFunnel().hash(key)));
  }
}
