package io.bloomkit.interop;

import static io.bloomkit.Funnels.byteArrayFunnel;
import static io.bloomkit.Funnels.integerFunnel;
import static io.bloomkit.Funnels.longFunnel;
import static io.bloomkit.Funnels.stringFunnel;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.testing.BloomFilterContract;
import io.bloomkit.testing.Stored;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForeignFilterTest {
  private static <T> BloomFilter<T> empty(Format format, Funnel<? super T> funnel)
      throws IOException {
    return Originals.open(Originals.file(format, 1000, 1e-6), funnel);
  }

  @ParameterizedTest
  @EnumSource
  void racingPutsLoseNoKeyAndHaveOneWinner(Format format) throws Exception {
    BloomFilter<Long> filter = Originals.open(Originals.file(format, 100_000, 0.01), longFunnel());
    BloomFilterContract.assertRaceHolds(filter, 100_000, 0.01, true);
  }

  @ParameterizedTest
  @EnumSource
  void primitiveCallsEqualBoxedOnes(Format format) throws IOException {
    long[] keys = LongStream.range(-400, 400).toArray();
    BloomFilter<Integer> boxed = empty(format, integerFunnel());
    BloomFilter<Integer> primitive = empty(format, integerFunnel());
    boxed.putEach(Arrays.stream(keys, 3, 503).mapToObj(key -> (int) key).toList());
    primitive.putLong(keys[3]);
    primitive.putLongs(keys, 4, 499);
    assertArrayEquals(Stored.bytes(boxed), Stored.bytes(primitive));

    boolean[] results = new boolean[799];
    Arrays.fill(results, true);
    assertEquals(500, boxed.mightContainLongs(keys, 1, 799, results));
    for (int i = 1; i < keys.length; i++) {
      assertEquals(i >= 3 && i < 503, results[i - 1]);
      assertEquals(results[i - 1], boxed.mightContainLong(keys[i]));
    }
    assertFalse(boxed.mightContainLong(1L << 32), "a long was cut down to an int");

    BloomFilter<Long> longs = empty(format, longFunnel());
    longs.put(-5L);
    assertTrue(longs.mightContainLong(-5));
  }

  @ParameterizedTest
  @EnumSource
  void slicesEqualArrays(Format format) throws IOException {
    BloomFilter<byte[]> filter = empty(format, byteArrayFunnel());
    assertTrue(filter.putBytes(new byte[] {9, 1, 2, 3, 4, -5, 9}, 1, 5));
    assertTrue(filter.mightContain(new byte[] {1, 2, 3, 4, -5}));
    assertTrue(filter.mightContainBytes(new byte[] {0, 0, 1, 2, 3, 4, -5}, 2, 5));
    assertFalse(filter.mightContainBytes(new byte[] {0, 0, 1, 2, 3, 4, -5}, 1, 5));
    assertThrows(IndexOutOfBoundsException.class, () -> filter.putBytes(new byte[2], 1, -1));
  }

  @ParameterizedTest
  @EnumSource
  void statisticsFollowTheFill(Format format) throws IOException {
    for (double fpp : new double[] {0.4, 0.09, 0.01, 1e-6}) {
      BloomFilter<Long> filter = Originals.open(Originals.file(format, 5000, fpp), longFunnel());
      assertEquals(0, filter.expectedFpp());
      assertEquals(0, filter.approximateElementCount());
      LongStream.range(0, 5000).forEach(filter::putLong);
      assertFalse(filter.isOverCapacity());
      LongStream.range(0, 20_000).forEach(filter::putLong);
      assertTrue(filter.isOverCapacity());
    }
    BloomFilter<Long> full = Originals.open(Originals.file(format, 5, 0.1), longFunnel());
    LongStream.range(0, 1000).forEach(full::putLong);
    assertEquals(1, full.expectedFpp());
    assertEquals(Long.MAX_VALUE, full.approximateElementCount());
  }

  @ParameterizedTest
  @EnumSource
  void javaSerializationKeepsTheFormatAndTheFunnel(Format format) throws Exception {
    BloomFilter<Long> filter = empty(format, longFunnel());
    filter.put(7L);
    BloomFilter<?> copy = (BloomFilter<?>) Stored.deserialize(Stored.serialize(filter));
    assertArrayEquals(Stored.bytes(filter), Stored.bytes(copy));
    assertTrue(copy.mightContainLong(7));
  }

  @ParameterizedTest
  @EnumSource
  void unconfiguredKryoKeepsEveryByteAndCopies(Format format) throws IOException {
    BloomFilter<Long> filter = empty(format, Funnels.named("id", longFunnel()));
    filter.putLong(7);
    Kryo kryo = new Kryo();
    kryo.setRegistrationRequired(false);
    Output out = new Output(64, -1);
    kryo.writeClassAndObject(out, filter);
    BloomFilter<?> read = (BloomFilter<?>) kryo.readClassAndObject(new Input(out.toBytes()));
    for (BloomFilter<?> back : List.of(read, kryo.copy(filter))) {
      assertArrayEquals(Stored.bytes(filter), Stored.bytes(back));
      assertTrue(back.putLong(8));
      assertFalse(filter.mightContain(8L));
    }
  }

  @Test
  void countIsGuavasOwn() throws IOException {
    com.google.common.hash.BloomFilter<Long> guava =
        Originals.guava(Format.GUAVA_64, com.google.common.hash.Funnels.longFunnel(), 5000, 0.01);
    LongStream.range(0, 3000).forEach(guava::put);
    BloomFilter<Long> opened = Originals.open(Originals.bytes(guava::writeTo), longFunnel());
    assertEquals(guava.approximateElementCount(), opened.approximateElementCount());
  }

  @Test
  void callsForOtherKeysAreRefused() throws IOException {
    BloomFilter<String> filter = empty(Format.GUAVA_64, stringFunnel(UTF_8));
    long[] one = {1};
    assertThrows(IllegalStateException.class, () -> filter.putLong(1));
    assertThrows(IllegalStateException.class, () -> filter.mightContainLong(1));
    assertThrows(IllegalStateException.class, () -> filter.putLongs(one, 0, 1));
    assertThrows(
        IllegalStateException.class, () -> filter.mightContainLongs(one, 0, 1, new boolean[1]));
    assertThrows(IllegalStateException.class, () -> filter.putBytes(new byte[1], 0, 1));
    assertThrows(NullPointerException.class, () -> filter.put(null));
  }

  @ParameterizedTest
  @EnumSource
  void normalisingFunnelsAreRefused(Format format) {
    for (Funnel<?> funnel :
        List.of(
            Funnels.textFunnel(),
            Funnels.caselessFunnel(),
            Funnels.hexFunnel(),
            Funnels.columnFunnel(),
            Funnels.named("names", Funnels.caselessFunnel()),
            Funnels.sequentialFunnel(Funnels.named("names", Funnels.textFunnel())),
            Funnels.sequentialFunnel(Funnels.textFunnel()))) {
      assertRefused("Use Funnels.stringFunnel(UTF_8)", () -> empty(format, funnel));
    }
  }

  @Test
  void keysThatSparkCannotHoldAreRefused() throws IOException {
    for (Funnel<?> funnel :
        List.of(
            Funnels.unencodedCharsFunnel(),
            stringFunnel(UTF_16LE),
            Funnels.uuidFunnel(),
            Funnels.named("ids", Funnels.uuidFunnel()),
            Funnels.sequentialFunnel(longFunnel()))) {
      assertRefused("can never match", () -> empty(Format.SPARK_V1, funnel));
    }
    List<Funnel<String>> custom =
        List.of(
            (key, into) -> {},
            (key, into) -> into.putLong(1).putString(key, UTF_8),
            (key, into) -> into.putString(key, UTF_16LE),
            (key, into) -> into.putUnencodedChars(key),
            (key, into) -> into.putChar('c'),
            (key, into) -> into.putBoolean(true),
            (key, into) -> into.putFloat(1),
            (key, into) -> into.putDouble(1));
    for (Funnel<String> funnel : custom) {
      BloomFilter<String> filter = empty(Format.SPARK_V2, funnel);
      assertRefused("can never match", () -> filter.mightContain("key"));
      assertRefused("can never match", () -> filter.put("key"));
      assertEquals(0, filter.approximateElementCount());
    }
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
