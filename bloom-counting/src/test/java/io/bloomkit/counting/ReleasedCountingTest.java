package io.bloomkit.counting;

import static io.bloomkit.Funnels.caselessFunnel;
import static io.bloomkit.testing.Released.assertFinds;
import static io.bloomkit.testing.Released.lists;
import static io.bloomkit.testing.Released.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.Funnel;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.testing.Released;
import io.bloomkit.testing.Significance;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReleasedCountingTest {
  private static <T> void assertRemovesAfterAMerge(
      String file, Funnel<T> funnel, List<? extends T> stored, List<? extends T> others)
      throws IOException {
    CountingBloomFilter<T> merged =
        CountingBloomFilter.create(funnel, Released.CAPACITY, Released.FPP);
    merged.putEach(others);
    merged.putAll(CountingBloomFilter.readFrom(Released.stream(file), funnel));
    assertFinds(merged.snapshot(), funnel, stored);
    assertTrue(stored.stream().allMatch(key -> merged.countAtMost(key) >= 1));

    List<? extends T> firstHalf = stored.subList(0, stored.size() / 2);
    List<? extends T> secondHalf = stored.subList(firstHalf.size(), stored.size());
    assertTrue(firstHalf.stream().allMatch(merged::remove));
    assertFinds(merged, funnel, secondHalf);
    assertEquals(secondHalf.size(), merged.removeEach(secondHalf));
    assertFinds(merged, funnel, others);
    assertEquals(others.size(), merged.removeEach(others));
    // An unmarked key stays only if a false positive under its other hash made it ambiguous.
    List<? extends T> unmarked = Released.unmarked(funnel, stored);
    Significance.assertExplainedByChance(
        2 * Released.FPP, unmarked.stream().filter(merged).count(), unmarked.size());
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void textKeysCanBeRemoved(int jdk) throws IOException {
    assertRemovesAfterAMerge(
        "counting-" + jdk + ".bloom",
        caselessFunnel(),
        text(""),
        text("other").subList(1300, 2100));
  }

  @Test
  void nestedListsCanBeRemoved() throws IOException {
    assertRemovesAfterAMerge(
        "nested-counting.bloom", Released.NESTED, lists(0, 1000), lists(1000, 1000));
  }

  @Test
  void removesLoseNoKeyWhereFalsePositivesAbound() throws IOException {
    CountingBloomFilter<CharSequence> old =
        CountingBloomFilter.readFrom(Released.stream("counting-25.bloom"), caselessFunnel());
    List<String> crowd =
        IntStream.range(0, 12_000).mapToObj(i -> (i % 2 == 0 ? "\u2c2f" : "a") + i).toList();
    old.putEach(crowd);
    assertTrue(old.expectedFpp() > 0.1);
    CountingBloomFilter<CharSequence> other = old.copy();
    old.removeEach(text(""));
    assertFinds(old, caselessFunnel(), crowd);
    other.removeEach(crowd);
    assertFinds(other, caselessFunnel(), text(""));
  }

  @Test
  void aMarkedHashLowersNoCounter() throws IOException {
    CountingBloomFilter<CharSequence> old =
        CountingBloomFilter.readFrom(Released.stream("counting-25.bloom"), caselessFunnel());
    long hash = caselessFunnel().hash("\u2c2f");
    old.putHash(hash);
    byte[] before = Stored.bytes(old);
    assertTrue(Hashes.isMarked(hash) && old.removeHash(hash) && old.remove("\u2c2f"));
    assertArrayEquals(before, Stored.bytes(old));
  }

  @Test
  void filesThatMixOldAndNewKeysKeepTheRestThroughRemoves() throws IOException {
    assertMixed(
        "mixed-counting.bloom", caselessFunnel(), text(""), text("other").subList(900, 1700));
    assertMixed("mixed-nested-counting.bloom", Released.NESTED, lists(0, 1000), lists(1000, 1000));
  }

  /** The first 100 old keys were put a second time, and the last 100 were removed. */
  private static <T> void assertMixed(
      String file, Funnel<T> funnel, List<? extends T> old, List<? extends T> added)
      throws IOException {
    CountingBloomFilter<T> mixed = CountingBloomFilter.readFrom(Released.stream(file), funnel);
    List<? extends T> kept = old.subList(0, old.size() - 100);
    assertFinds(mixed, funnel, added);
    assertEquals(added.size(), mixed.removeEach(added));
    assertFinds(mixed, funnel, kept);
    assertEquals(kept.size(), mixed.removeEach(kept));
    assertFinds(mixed, funnel, old.subList(0, 100));
  }
}
