package io.bloomkit.guava;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.partitioningBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import com.google.common.hash.PrimitiveSink;
import io.bloomkit.testing.Significance;
import io.bloomkit.testing.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collector;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Code for Guava, with one public method for each thing that its Javadoc promises. {@link
 * MoveFromGuavaTest} runs it as it is, and again with the imports changed.
 *
 * <p>A filter that is copied or merged is declared with {@code var}, as docs/guava.md says.
 */
public final class GuavaProgram {
  private static final int KEYS = 10_000;

  /** So low that no test here meets a false positive by chance. */
  private static final double TINY = 1e-9;

  private record City(String name, int people) {}

  private enum CityFunnel implements Funnel<City> {
    INSTANCE;

    @Override
    public void funnel(City city, PrimitiveSink into) {
      into.putString(city.name(), UTF_8).putInt(city.people());
    }
  }

  private static final City OSLO = new City("Oslo", 700_000);
  private static final City BERN = new City("Bern", 130_000);

  private static Stream<Integer> numbers(int from, int to) {
    return IntStream.range(from, to).boxed();
  }

  private static BloomFilter<Integer> filled(BloomFilter<Integer> filter) {
    numbers(0, KEYS).forEach(filter::put);
    return filter;
  }

  /** The rate of one filter of this size strays a few percent from the mean that is promised. */
  private static void assertHoldsKeysAt(double fpp, BloomFilter<Integer> filter) {
    assertTrue(numbers(0, KEYS).allMatch(filter::mightContain));
    assertEquals(fpp, filter.expectedFpp(), fpp / 5);
    int trials = 20_000;
    long hits = numbers(KEYS, KEYS + trials).filter(filter::mightContain).count();
    Significance.assertExplainedByChance(filter.expectedFpp(), hits, trials);
  }

  private static <T> void assertTellsApart(Funnel<? super T> funnel, T key, T equal, T other) {
    BloomFilter<T> filter = BloomFilter.create(funnel, 100, TINY);
    filter.put(key);
    assertTrue(filter.mightContain(equal));
    assertFalse(filter.mightContain(other));
  }

  public void createTakesAnIntOrALongAndARate() {
    assertHoldsKeysAt(0.01, filled(BloomFilter.create(Funnels.integerFunnel(), KEYS, 0.01)));
    assertHoldsKeysAt(0.1, filled(BloomFilter.create(Funnels.integerFunnel(), (long) KEYS, 0.1)));
  }

  public void rateIsThreePercentUnlessGiven() {
    assertHoldsKeysAt(0.03, filled(BloomFilter.create(Funnels.integerFunnel(), KEYS)));
    assertHoldsKeysAt(0.03, filled(BloomFilter.create(Funnels.integerFunnel(), (long) KEYS)));
  }

  public void filterForNoKeysTakesOne() {
    BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), 0);
    assertTrue(filter.put(1L));
    assertTrue(filter.mightContain(1L));
  }

  @SuppressWarnings("NullArgumentForNonNullParameter") // The null is what is tested.
  public void badArgumentsAreRefused() {
    Funnel<Long> longs = Funnels.longFunnel();
    assertThrows(IllegalArgumentException.class, () -> BloomFilter.create(longs, -1));
    assertThrows(IllegalArgumentException.class, () -> BloomFilter.toBloomFilter(longs, -1));
    for (double fpp : new double[] {-0.1, 0, 1, Double.NaN}) {
      assertThrows(IllegalArgumentException.class, () -> BloomFilter.create(longs, 1, fpp));
      assertThrows(IllegalArgumentException.class, () -> BloomFilter.toBloomFilter(longs, 1, fpp));
    }
    assertThrows(NullPointerException.class, () -> BloomFilter.create(null, 1));
  }

  public void putGivesTheOppositeOfALookupBeforeIt() {
    BloomFilter<Integer> filter = BloomFilter.create(Funnels.integerFunnel(), KEYS / 4, 0.1);
    numbers(0, KEYS).forEach(key -> assertEquals(!filter.mightContain(key), filter.put(key)));
  }

  public void expectedFppGoesFromZeroToFarAboveTheRateWhenOverfull() {
    BloomFilter<Integer> filter = BloomFilter.create(Funnels.integerFunnel(), KEYS / 10, 0.01);
    assertEquals(0, filter.expectedFpp());
    assertTrue(filled(filter).expectedFpp() > 0.5);
  }

  public void countIsOfDistinctKeys() {
    BloomFilter<Integer> filter = BloomFilter.create(Funnels.integerFunnel(), KEYS, 0.01);
    assertEquals(0, filter.approximateElementCount());
    assertEquals(1, filled(filled(filter)).approximateElementCount() / (double) KEYS, 0.03);
  }

  public void threadsShareAFilter() {
    BloomFilter<Integer> filter = BloomFilter.create(Funnels.integerFunnel(), KEYS);
    numbers(0, KEYS).parallel().forEach(filter::put);
    assertHoldsKeysAt(0.03, filter);
  }

  public void filterIsAPredicate() {
    BloomFilter<City> filter = BloomFilter.create(CityFunnel.INSTANCE, 10, TINY);
    filter.put(OSLO);
    Predicate<City> known = filter;
    assertEquals(List.of(OSLO), Stream.of(OSLO, BERN).filter(known).toList());
    assertEquals(List.of(BERN), Stream.of(OSLO, BERN).filter(filter.negate()).toList());
  }

  public void streamsAreCollected() {
    Funnel<Integer> ints = Funnels.integerFunnel();
    assertHoldsKeysAt(0.03, numbers(0, KEYS).collect(BloomFilter.toBloomFilter(ints, KEYS)));
    assertHoldsKeysAt(
        0.01, numbers(0, KEYS).parallel().collect(BloomFilter.toBloomFilter(ints, KEYS, 0.01)));
  }

  public void collectorHasTheTypeOfTheFilter() {
    Collector<City, ?, BloomFilter<City>> collector =
        BloomFilter.toBloomFilter(CityFunnel.INSTANCE, 10, TINY);
    Map<Boolean, BloomFilter<City>> bySize =
        Stream.of(OSLO, BERN).collect(partitioningBy(city -> city.people() > 500_000, collector));
    assertTrue(bySize.get(true).mightContain(OSLO));
    assertFalse(bySize.get(true).mightContain(BERN));
  }

  public void copySharesNothing() {
    var filter = BloomFilter.create(CityFunnel.INSTANCE, 10, TINY);
    filter.put(OSLO);
    BloomFilter<City> copy = filter.copy();
    copy.put(BERN);
    assertTrue(copy.mightContain(OSLO));
    assertFalse(filter.mightContain(BERN));
  }

  public void putAllChangesOnlyTheReceiver() {
    var filter = BloomFilter.create(CityFunnel.INSTANCE, 10, TINY);
    BloomFilter<City> other = BloomFilter.create(CityFunnel.INSTANCE, 10, TINY);
    filter.put(OSLO);
    other.put(BERN);
    assertTrue(filter.isCompatible(other));
    filter.putAll(other);
    assertTrue(filter.mightContain(OSLO) && filter.mightContain(BERN));
    assertFalse(other.mightContain(OSLO));
  }

  public void anotherSizeRateOrFunnelIsIncompatible() {
    var filter = BloomFilter.create(Funnels.stringFunnel(UTF_8), 100, 0.01);
    assertTrue(filter.isCompatible(BloomFilter.create(Funnels.stringFunnel(UTF_8), 100, 0.01)));
    List<BloomFilter<CharSequence>> others =
        List.of(
            BloomFilter.create(Funnels.stringFunnel(UTF_8), 1000, 0.01),
            BloomFilter.create(Funnels.stringFunnel(UTF_8), 100, 0.0001),
            BloomFilter.create(Funnels.stringFunnel(UTF_16LE), 100, 0.01));
    for (BloomFilter<CharSequence> other : others) {
      assertFalse(filter.isCompatible(other));
      assertThrows(IllegalArgumentException.class, () -> filter.putAll(other));
    }
  }

  public void filtersAreReadFromAStreamInTurn() throws IOException {
    BloomFilter<Integer> first = filled(BloomFilter.create(Funnels.integerFunnel(), KEYS, 0.01));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    first.writeTo(out);
    assertEquals(out.size(), first.serializedSize());
    filled(BloomFilter.create(Funnels.integerFunnel(), KEYS, 0.1)).writeTo(out);

    InputStream in = new ByteArrayInputStream(out.toByteArray());
    assertHoldsKeysAt(0.01, BloomFilter.readFrom(in, Funnels.integerFunnel()));
    assertHoldsKeysAt(0.1, BloomFilter.readFrom(in, Funnels.integerFunnel()));
    assertThrows(IOException.class, () -> BloomFilter.readFrom(in, Funnels.integerFunnel()));
  }

  public void otherDataIsNotReadAsAFilter() {
    InputStream in = new ByteArrayInputStream("not a filter. ".repeat(20).getBytes(UTF_8));
    assertThrows(IOException.class, () -> BloomFilter.readFrom(in, Funnels.longFunnel()));
  }

  @SuppressWarnings("unchecked") // It reads what it has just written.
  public void filterIsSerializable() throws IOException, ClassNotFoundException {
    var filter = BloomFilter.create(Funnels.integerFunnel(), KEYS);
    var back = (BloomFilter<Integer>) Stored.deserialize(Stored.serialize(filled(filter)));
    assertHoldsKeysAt(0.03, back);
    assertTrue(filter.isCompatible(back));
  }

  public void builtInFunnelsTellKeysApart() {
    assertTellsApart(Funnels.integerFunnel(), 1000, 1000, -1000);
    assertTellsApart(Funnels.longFunnel(), 1L, 1L, 1L + (1L << 32));
    assertTellsApart(Funnels.byteArrayFunnel(), new byte[1], new byte[1], new byte[2]);
    assertTellsApart(Funnels.stringFunnel(UTF_8), "é", CharBuffer.wrap("é"), "É");
    assertTellsApart(Funnels.unencodedCharsFunnel(), "a", CharBuffer.wrap("a"), "a ");
    assertTellsApart(
        Funnels.sequentialFunnel(CityFunnel.INSTANCE),
        List.of(OSLO, BERN),
        List.of(OSLO, BERN),
        List.of(BERN, OSLO));
  }

  public void everyMethodOfTheSinkCounts() {
    List<BiConsumer<Integer, PrimitiveSink>> fields =
        List.of(
            (n, into) -> into.putBoolean(n == 1),
            (n, into) -> into.putByte(n.byteValue()),
            (n, into) -> into.putShort(n.shortValue()),
            (n, into) -> into.putChar((char) n.intValue()),
            (n, into) -> into.putInt(n),
            (n, into) -> into.putLong(n.longValue()),
            (n, into) -> into.putFloat(n.floatValue()),
            (n, into) -> into.putDouble(n.doubleValue()),
            (n, into) -> into.putBytes(new byte[] {n.byteValue()}),
            (n, into) -> into.putBytes(new byte[] {0, 1, 2}, n, 1),
            (n, into) -> into.putBytes(ByteBuffer.allocate(4).putInt(0, n)),
            (n, into) -> into.putUnencodedChars(n.toString()),
            (n, into) -> into.putString(n.toString(), UTF_8),
            (n, into) -> Funnels.integerFunnel().funnel(n, into));
    for (BiConsumer<Integer, PrimitiveSink> field : fields) {
      Funnel<Integer> funnel = field::accept;
      assertTellsApart(funnel, 1, 1, 2);
    }
  }
}
