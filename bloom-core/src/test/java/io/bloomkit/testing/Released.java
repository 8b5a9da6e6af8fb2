package io.bloomkit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomView;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.internal.hash.Hashes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The files that release 1.0.0 wrote with the funnels that have changed since, and their keys. A
 * file's name ends in the JDK that wrote it, if that matters. The "mixed" files have keys of later
 * builds too. Never regenerate them.
 */
public final class Released {
  public static final int CAPACITY = 3000;
  public static final double FPP = 1e-4;

  public static final Funnel<CharSequence> RECORD =
      Funnels.named("record", (key, into) -> Funnels.caselessFunnel().funnel(key, into.putInt(7)));
  public static final Funnel<CharSequence> NAMED_STRING =
      Funnels.named("u", Funnels.stringFunnel(UTF_8));
  public static final Funnel<CharSequence> NAMED_LAMBDA =
      Funnels.named("u", (key, into) -> into.putString(key, UTF_8));
  public static final Funnel<Iterable<? extends Iterable<? extends Integer>>> NESTED =
      Funnels.sequentialFunnel(Funnels.sequentialFunnel(Funnels.integerFunnel()));

  /** Blocks with characters that Unicode 14 to 16 added, among older ones. */
  private static final int[][] BLOCKS = {
    {0xc0, 0x280},
    {0x890, 0x8ff},
    {0x1ac0, 0x1acf},
    {0x2c00, 0x2c5f},
    {0xa7c0, 0xa7df},
    {0x10570, 0x105ff},
    {0x10d40, 0x10d8f},
    {0x11380, 0x113e2},
    {0x1611e, 0x1612f},
    {0x16d60, 0x16d6f},
  };

  private Released() {}

  /** Each character alone, and between a letter and two marks that it may change places with. */
  public static List<String> text(String prefix) {
    List<String> keys = new ArrayList<>();
    for (int[] block : BLOCKS) {
      for (int c = block[0]; c <= block[1]; c++) {
        keys.add(prefix + c + Character.toString(c));
        keys.add(prefix + c + "a" + Character.toString(c) + "\u0307\u0323");
      }
    }
    return keys;
  }

  public static List<List<List<Integer>>> lists(int from, int count) {
    return IntStream.range(from, from + count)
        .mapToObj(i -> List.of(List.of(i), List.of(2, 3)))
        .toList();
  }

  /** The keys that a filter with old keys can rule out and remove. */
  public static <T> List<? extends T> unmarked(Funnel<T> funnel, List<? extends T> keys) {
    return keys.stream().filter(key -> !Hashes.isMarked(funnel.hash(key))).toList();
  }

  /** Asks by key and by hash, singly and in a batch. */
  public static <T> void assertFinds(
      BloomView<T> view, Funnel<? super T> funnel, List<? extends T> keys) {
    long[] hashes = keys.stream().mapToLong(funnel::hash).toArray();
    boolean[] results = new boolean[keys.size()];
    assertEquals(keys.size(), keys.stream().filter(view).count());
    assertEquals(keys.size(), view.mightContainEach(keys, results));
    assertEquals(keys.size(), LongStream.of(hashes).filter(view::mightContainHash).count());
    assertEquals(keys.size(), view.mightContainHashes(hashes, 0, hashes.length, results));
    assertEquals(keys.size(), IntStream.range(0, results.length).filter(i -> results[i]).count());
  }

  public static byte[] bytes(String file) throws IOException {
    return Stored.resource(Released.class, "released/" + file);
  }

  public static InputStream stream(String file) throws IOException {
    return new ByteArrayInputStream(bytes(file));
  }
}
