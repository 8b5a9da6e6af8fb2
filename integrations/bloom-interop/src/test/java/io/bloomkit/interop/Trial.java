package io.bloomkit.interop;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** The size, seed and keys of one comparison. The keys are unrelated to the size. */
record Trial(Format format, int capacity, double fpp, int seed) {
  static Arbitrary<Trial> of(Format... formats) {
    return Combinators.combine(
            Arbitraries.of(formats),
            Arbitraries.of(3, 20, 150, 777, 5000, 30_000),
            Arbitraries.of(0.6, 0.25, 0.1, 0.03, 0.01, 1e-4, 1e-9, 1e-40),
            Arbitraries.integers())
        .as(Trial::new);
  }

  <T> List<T> keys(Function<Random, T> key) {
    Random random = new Random(seed);
    return Stream.generate(() -> key.apply(random)).limit(600).toList();
  }

  static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(50)];
    random.nextBytes(bytes);
    return bytes;
  }

  /** Has spaces, accents, pairs of surrogates and lone ones. */
  static String text(Random random) {
    int[] alphabet = {' ', 'a', 'Z', '7', 0, 0xe9, 0x301, 0x4e2d, 0x1f600, 0xd800, 0xdc00};
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(25), 0, alphabet.length)
        .forEach(i -> text.appendCodePoint(alphabet[i]));
    return text.toString();
  }
}
