package io.bloomkit;

import static io.bloomkit.Funnels.caselessFunnel;
import static io.bloomkit.Funnels.textFunnel;
import static io.bloomkit.testing.Released.CAPACITY;
import static io.bloomkit.testing.Released.FPP;
import static io.bloomkit.testing.Released.NAMED_LAMBDA;
import static io.bloomkit.testing.Released.NAMED_STRING;
import static io.bloomkit.testing.Released.NESTED;
import static io.bloomkit.testing.Released.assertFinds;
import static io.bloomkit.testing.Released.lists;
import static io.bloomkit.testing.Released.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.testing.Released;
import io.bloomkit.testing.Significance;
import io.bloomkit.testing.Stored;
import io.bloomkit.testing.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of either JDK must be whole on whichever runs this. */
class ReleasedFunnelsTest {
  /** A list of lists has today's hash and a second one. */
  private static final int MOST_HASHES = 2;

  private static <T> StandardBloomFilter<T> open(String file, Funnel<T> funnel) throws IOException {
    return StandardBloomFilter.readFrom(Released.stream(file), funnel);
  }

  private static <T> StandardBloomFilter<T> filled(Funnel<T> funnel, List<? extends T> keys) {
    StandardBloomFilter<T> filter = BloomFilter.create(funnel, CAPACITY, FPP);
    filter.putEach(keys);
    return filter;
  }

  private static <T> StandardBloomFilter<T> reopened(BloomFilter<T> filter, Funnel<T> funnel)
      throws IOException {
    return StandardBloomFilter.readFrom(Stored.stream(filter), funnel);
  }

  private static <T> void assertWhole(
      String file, Funnel<T> funnel, List<? extends T> stored, List<? extends T> others)
      throws IOException {
    StandardBloomFilter<T> old = open(file, funnel);
    assertFinds(old, funnel, stored);
    assertFinds(FilterFiles.wrap(ByteBuffer.wrap(Released.bytes(file)), funnel), funnel, stored);
    List<? extends T> unmarked = Released.unmarked(funnel, others);
    Significance.assertExplainedByChance(
        MOST_HASHES * FPP, unmarked.stream().filter(old).count(), unmarked.size());
    assertArrayEquals(Released.bytes(file), Stored.bytes(old));

    assertTrue(stored.stream().noneMatch(old.copy()::put));
    assertEquals(0, old.copy().putEach(stored, new boolean[stored.size()]));

    StandardBloomFilter<T> recent = filled(funnel, others);
    old.putAll(recent);
    recent.putAll(open(file, funnel));
    for (StandardBloomFilter<T> merged :
        List.of(old, recent, recent.copy(), reopened(recent, funnel))) {
      assertFinds(merged, funnel, stored);
      assertFinds(merged, funnel, others);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void textFilesOpenFindTheirKeysAndMerge(int jdk) throws IOException {
    assertWhole("text-" + jdk + ".bloom", textFunnel(), text(""), text("other"));
    assertWhole("caseless-" + jdk + ".bloom", caselessFunnel(), text(""), text("other"));
    assertWhole("record-" + jdk + ".bloom", Released.RECORD, text(""), text("other"));
    assertWhole(
        "sequence-" + jdk + ".bloom",
        Funnels.sequentialFunnel(textFunnel()),
        text("").stream().map(key -> List.of("x", key)).toList(),
        text("").stream().map(key -> List.of("y", key)).toList());
  }

  @Test
  void namedAndNestedFilesOpenFindTheirKeysAndMerge() throws IOException {
    assertWhole("named-string.bloom", NAMED_STRING, text(""), text("other"));
    assertWhole("named-lambda.bloom", NAMED_LAMBDA, text(""), text("other"));
    assertWhole("nested.bloom", NESTED, lists(0, 1000), lists(1000, 1000));
  }

  @Test
  @SuppressWarnings("unchecked")
  void serializedFiltersFindTheirKeys() throws Exception {
    for (String file : List.of("caseless-17.ser", "caseless-25.ser", "named-string.ser")) {
      Funnel<CharSequence> funnel = file.startsWith("named") ? NAMED_STRING : caselessFunnel();
      Object read = Stored.deserialize(Released.bytes(file));
      assertFinds((BloomView<CharSequence>) read, funnel, text(""));
      StandardBloomFilter<CharSequence> merged = filled(funnel, List.of());
      merged.putAll((BloomFilter<CharSequence>) read);
      assertFinds(
          (BloomView<CharSequence>) Stored.deserialize(Stored.serialize(merged)), funnel, text(""));
    }
    Object nested = Stored.deserialize(Released.bytes("nested.ser"));
    assertFinds((BloomView<List<List<Integer>>>) nested, NESTED, lists(0, 1000));
  }

  @Test
  void onlyOldFiltersSayMaybeToAMarkedHash() throws IOException {
    long hash = caselessFunnel().hash("\u2c2f is absent");
    assertTrue(open("caseless-17.bloom", caselessFunnel()).mightContainHash(hash));
    assertTrue(open("caseless-17.bloom", caselessFunnel()).mightContain("\u2c2f is absent"));
    StandardBloomFilter<CharSequence> recent = filled(caselessFunnel(), text(""));
    assertFalse(reopened(recent, caselessFunnel()).mightContainHash(hash));
    assertEquals(0, recent.mightContainHashes(new long[] {hash}, 0, 1, new boolean[1]));
  }

  @Test
  void batchesAnswerForOldKeysAsSingleCallsDo() throws IOException {
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < text("").size(); i += 3) {
      keys.addAll(List.of("new" + i, "\u2c2f" + i, "new" + i, "\u2c5f" + i));
    }
    keys.addAll(text(""));
    StandardBloomFilter<CharSequence> singly = open("caseless-25.bloom", caselessFunnel());
    StandardBloomFilter<CharSequence> batched = singly.copy();
    boolean[] results = new boolean[keys.size()];
    batched.mightContainEach(keys, results);
    for (int i = 0; i < keys.size(); i++) {
      assertEquals(singly.mightContain(keys.get(i)), results[i]);
    }
    batched.putEach(keys, results);
    for (int i = 0; i < keys.size(); i++) {
      assertEquals(singly.put(keys.get(i)), results[i]);
    }
    assertTrue(results[0] && !results[1] && !results[2] && !results[3]);
  }

  @Test
  void racingPutsOfAListOfListsHaveOneWinner() throws Exception {
    var old = open("nested.bloom", NESTED);
    var keys = lists(1000, 500);
    AtomicIntegerArray winners = new AtomicIntegerArray(500);
    Threads.race(
        4,
        thread -> {
          for (int i = 0; i < winners.length(); i++) {
            winners.addAndGet(i, old.put(keys.get(i)) ? 1 : 0);
          }
        });
    assertTrue(IntStream.range(0, 500).allMatch(i -> winners.get(i) <= 1));
    long unclaimed = IntStream.range(0, 500).filter(i -> winners.get(i) == 0).count();
    Significance.assertExplainedByChance(MOST_HASHES * FPP, unclaimed, 500);
  }

  @Test
  void clearEndsTheOldKeys() throws IOException {
    var text = open("caseless-17.bloom", caselessFunnel());
    text.clear();
    assertTrue(text.contentEquals(filled(caselessFunnel(), List.of())));
    assertFalse(text.mightContain("\u2c2f"));
    var nested = open("nested.bloom", NESTED);
    nested.clear();
    assertTrue(nested.contentEquals(filled(NESTED, List.of())));
  }

  @Test
  void anIntersectionKeepsKeysThatTheTwoHashedDifferently() throws IOException {
    StandardBloomFilter<CharSequence> both = filled(caselessFunnel(), text(""));
    both.retainAll(open("caseless-17.bloom", caselessFunnel()));
    assertFinds(both, caselessFunnel(), text(""));
    StandardBloomFilter<CharSequence> later = open("caseless-25.bloom", caselessFunnel());
    later.clear();
    later.putAll(reopened(both, caselessFunnel()));
    assertFinds(reopened(later, caselessFunnel()), caselessFunnel(), text(""));
    assertFalse(later.mightContain("absent"));

    var nested = open("nested.bloom", NESTED);
    assertThrows(
        IllegalArgumentException.class, () -> filled(NESTED, lists(0, 5)).retainAll(nested));
  }

  @Test
  void aFunnelThatHandsOnTheTextHashFindsItsOldKeys() throws IOException {
    Funnel<List<String>> own =
        new Funnel<>() {
          @Override
          public void funnel(List<String> key, PrimitiveSink into) {
            caselessFunnel().funnel(key.get(0), into);
          }

          @Override
          public long hash(List<String> key) {
            return caselessFunnel().hash(key.get(0));
          }

          @Override
          public String id() {
            return "caseless";
          }
        };
    List<List<String>> keys = text("").stream().map(List::of).toList();
    assertTrue(keys.stream().anyMatch(key -> Hashes.isMarked(own.hash(key))));
    assertFinds(open("caseless-25.bloom", own), own, keys);
  }

  @Test
  void filesWithAHashingArePinned() throws IOException {
    StandardBloomFilter<CharSequence> intersected = filled(textFunnel(), text(""));
    intersected.retainAll(open("text-17.bloom", textFunnel()));
    assertPinned("hashing-record.bloom", filled(Released.RECORD, text("")));
    assertPinned("hashing-nested.bloom", filled(NESTED, lists(0, 1000)));
    assertPinned("hashing-untraceable.bloom", intersected);
    assertPinned("column.bloom", filled(Funnels.columnFunnel(), text("")));
  }

  private void assertPinned(String file, BloomFilter<?> rebuilt) throws IOException {
    assertArrayEquals(Stored.resource(getClass(), file), Stored.bytes(rebuilt), file);
  }

  @Test
  void filesThatMixOldAndNewKeysFindBoth() throws IOException {
    var text = open("mixed-caseless.bloom", caselessFunnel());
    assertFinds(text, caselessFunnel(), text(""));
    assertFinds(text, caselessFunnel(), text("other").subList(900, 1700));
    assertFinds(open("mixed-nested.bloom", NESTED), NESTED, lists(0, 2000));
  }
}
