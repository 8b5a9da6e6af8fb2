package io.bloomkit.kryo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.bloomkit.BloomFilter;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.scalable.ExpiringBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** What must hold on every version of Kryo. {@link KryoVersionsTest} runs it. */
public final class KryoChecks {
  private static final List<String> KEYS = IntStream.range(0, 2000).mapToObj(i -> "k" + i).toList();
  private static final double FPP = 1e-9;
  private static final Duration WINDOW = Duration.ofDays(1);

  private final Kryo kryo = new Kryo();
  private final Funnel<? super String> funnel;

  private KryoChecks(Funnel<? super String> funnel, ClassLoader jobLoader) {
    this.funnel = funnel;
    // Flink and Spark make these two calls, whatever the job. Kryo 5 needs the first for any class.
    kryo.setRegistrationRequired(false);
    kryo.setClassLoader(jobLoader);
  }

  @SuppressWarnings("unchecked") // The type of JobFunnels.byName, which this loader cannot see.
  public static Stream<DynamicTest> all(Class<?> jobFunnels, String golden)
      throws ReflectiveOperationException {
    ClassLoader jobLoader = jobFunnels.getClassLoader();
    Map<String, Funnel<String>> ofJob =
        (Map<String, Funnel<String>>) jobFunnels.getMethod("byName").invoke(null);
    Map<String, Funnel<? super String>> funnels = new TreeMap<>(ofJob);
    funnels.put("stringFunnel", Funnels.stringFunnel(UTF_8));
    funnels.put("caselessFunnel", Funnels.caselessFunnel());
    funnels.put("a lambda that captures", salted(7));

    List<DynamicTest> tests = new ArrayList<>();
    funnels.forEach(
        (name, funnel) -> {
          KryoChecks checks = new KryoChecks(funnel, jobLoader);
          tests.add(dynamicTest("write and read, " + name, checks::filtersComeBackWhole));
          tests.add(dynamicTest("copy, " + name, checks::copiesAreIndependent));
          tests.add(dynamicTest("merge, " + name, checks::restoredFiltersMergeWithTheirTwins));
        });
    KryoChecks checks = new KryoChecks(ofJob.get("a job's lambda"), jobLoader);
    tests.add(dynamicTest("released bytes", () -> checks.releasedBytesOpen(golden)));
    tests.add(dynamicTest("stored class names", checks::classNamesStay));
    tests.add(dynamicTest("missing funnel", checks::missingFunnelIsNamed));
    tests.add(dynamicTest("clocks", checks::onlyClocksThatWillGoOnAreStored));
    tests.add(dynamicTest("damage", checks::damageIsRefused));
    tests.add(dynamicTest("snapshot", checks::snapshotIsRefused));
    tests.add(dynamicTest("other lambda", checks::lambdasWithOtherCodeOrValuesDoNotMerge));
    return tests.stream();
  }

  private static Funnel<String> salted(long salt) {
    return (key, into) -> into.putLong(salt).putString(key, UTF_8);
  }

  private List<BloomFilter<String>> variants() {
    List<BloomFilter<String>> filters =
        List.of(
            BloomFilter.create(funnel, KEYS.size(), FPP),
            CountingBloomFilter.create(funnel, KEYS.size(), FPP),
            ScalableBloomFilter.create(funnel, 100, FPP),
            ExpiringBloomFilter.create(funnel, WINDOW, 100, FPP));
    filters.forEach(filter -> filter.putEach(KEYS));
    return filters;
  }

  private void filtersComeBackWhole() {
    for (BloomFilter<String> filter : variants()) {
      assertIndependentTwin(filter, restored(filter));
      assertTrue(write(filter).length < filter.serializedSize() * 1.01 + 2000, "too large");
    }
  }

  private void copiesAreIndependent() {
    for (BloomFilter<String> filter : variants()) {
      assertIndependentTwin(filter, kryo.copy(filter));
    }
  }

  private static void assertIndependentTwin(BloomFilter<String> filter, BloomFilter<String> twin) {
    assertEquals(filter.getClass(), twin.getClass());
    assertTrue(filter.contentEquals(twin), filter::toString);
    assertTrue(KEYS.stream().allMatch(twin), filter::toString);
    assertTrue(twin.put("new"));
    assertFalse(filter.mightContain("new"));
  }

  private void restoredFiltersMergeWithTheirTwins() {
    StandardBloomFilter<String> bits = BloomFilter.create(funnel, 10, FPP);
    StandardBloomFilter<String> restoredBits = restored(bits);
    restoredBits.put("restored");
    bits.put("live");
    bits.putAll(restoredBits);
    restoredBits.putAll(restored(bits));
    assertTrue(Stream.of("restored", "live").allMatch(bits.and(restoredBits)));

    CountingBloomFilter<String> counters = CountingBloomFilter.create(funnel, 10, FPP);
    counters.put("twice");
    counters.putAll(restored(counters));
    assertEquals(2, counters.countAtMost("twice"));
  }

  private void lambdasWithOtherCodeOrValuesDoNotMerge() {
    StandardBloomFilter<String> filter = BloomFilter.create(salted(1), 10, FPP);
    assertFalse(filter.isCompatible(restored(BloomFilter.create(salted(2), 10, FPP))));
    long salt = 1;
    Funnel<String> otherCode = (key, into) -> into.putLong(salt).putUnencodedChars(key);
    assertFalse(filter.isCompatible(restored(BloomFilter.create(otherCode, 10, FPP))));
  }

  /** Kryo writes the name of the class, so a savepoint opens only while it stays. */
  private void classNamesStay() {
    assertEquals(
        List.of(
            "io.bloomkit.StandardFilter",
            "io.bloomkit.counting.CountingFilter",
            "io.bloomkit.scalable.ScalableFilter",
            "io.bloomkit.scalable.ExpiringFilter"),
        variants().stream().map(filter -> filter.getClass().getName()).toList());
  }

  /** The file has each variant with the first 200 keys. Never regenerate it. */
  private void releasedBytesOpen(String file) {
    try (Input in = new Input(KryoChecks.class.getResourceAsStream(file))) {
      for (BloomFilter<String> variant : variants()) {
        @SuppressWarnings("unchecked") // Its class is compared below.
        BloomFilter<String> stored = (BloomFilter<String>) kryo.readClassAndObject(in);
        assertEquals(variant.getClass(), stored.getClass());
        assertEquals(KEYS.subList(0, 200), KEYS.stream().filter(stored).toList());
      }
    }
  }

  private void missingFunnelIsNamed() {
    byte[] bytes = write(variants().get(0));
    ClassLoader jobLoader = kryo.getClassLoader();
    kryo.setClassLoader(getClass().getClassLoader());
    try {
      assertFails("JobFunnels", () -> read(bytes));
    } finally {
      kryo.setClassLoader(jobLoader);
    }
  }

  private record HeldClock(AtomicLong time) implements InstantSource, Serializable {
    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(time.get());
    }
  }

  private void onlyClocksThatWillGoOnAreStored() {
    AtomicLong time = new AtomicLong();
    for (InstantSource clock :
        List.of(
            new HeldClock(time),
            InstantSource.offset(new HeldClock(time), WINDOW),
            (InstantSource & Serializable) () -> Instant.ofEpochMilli(time.get()))) {
      assertFails("could stand still", () -> write(expiringOn(clock)));
    }
    assertFails("NotSerializableException", () -> write(expiringOn(Instant::now)));
    for (InstantSource clock :
        List.of(
            Clock.offset(Clock.systemUTC(), WINDOW), (InstantSource & Serializable) Instant::now)) {
      assertTrue(restored(expiringOn(clock)).mightContain("key"));
    }
  }

  private BloomFilter<String> expiringOn(InstantSource clock) {
    BloomFilter<String> filter = ExpiringBloomFilter.create(funnel, WINDOW, 10, FPP, clock);
    filter.put("key");
    return filter;
  }

  private void damageIsRefused() {
    for (BloomFilter<String> filter : variants()) {
      byte[] bytes = write(filter);
      assertFails("", () -> read(Arrays.copyOf(bytes, bytes.length / 2)));
      bytes[bytes.length * 3 / 4] ^= 1;
      assertFails("damaged", () -> read(bytes));
    }
  }

  /** To write what cannot be read back would spoil a savepoint. */
  private void snapshotIsRefused() {
    Object snapshot = CountingBloomFilter.create(Funnels.longFunnel(), 10, FPP).snapshot();
    assertFails("NotSerializable", () -> write(snapshot));
  }

  private static void assertFails(String cause, Executable call) {
    String message = assertThrows(KryoException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @SuppressWarnings("unchecked") // It reads what it has just written.
  private <F> F restored(F filter) {
    return (F) read(write(filter));
  }

  /** Other data surrounds the filter, to show that reading takes its bytes and no more. */
  private byte[] write(Object filter) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Output out = new Output(bytes)) {
      out.writeString("before");
      kryo.writeClassAndObject(out, filter);
      out.writeString("after");
    }
    return bytes.toByteArray();
  }

  private Object read(byte[] bytes) {
    try (Input in = new Input(new ByteArrayInputStream(bytes))) {
      assertEquals("before", in.readString());
      Object filter = kryo.readClassAndObject(in);
      assertEquals("after", in.readString());
      return filter;
    }
  }
}
