package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.bloomkit.Funnels;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.scalable.ExpiringBloomFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that must stay have a window of a day, so that a slow machine cannot fail a test. */
class ExpiringTest extends CommandTestBase {
  private static final String SHORT_WINDOW = "20ms";

  private static void outlastShortWindow() {
    var witness = ExpiringBloomFilter.create(Funnels.longFunnel(), Duration.ofMillis(20), 1, 0.01);
    witness.put(1L);
    while (witness.mightContain(1L)) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  private static InputStream withPause(String before, String after) {
    InputStream late =
        new ByteArrayInputStream(after.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            outlastShortWindow();
            return super.read(into, offset, length);
          }
        };
    return new SequenceInputStream(new ByteArrayInputStream(before.getBytes(UTF_8)), late);
  }

  @Test
  void dedupe_passesALineAgainOnlyAfterTheWindow() {
    assertEquals("a\nb\n", pipe(withPause("a\nb\na\n", "a\n"), "dedupe", "--window", "24h").ok());
    assertEquals(
        "a\nb\na\n", pipe(withPause("a\nb\n", "a\n"), "dedupe", "--window", SHORT_WINDOW).ok());
  }

  @Test
  void dedupe_inABurst_keepsItsPromises() {
    String lines = keys(0, 30_000);
    Object options = new Object[] {"--window", "1d", "--expected", 100, "--fpp", "1e-12"};
    assertEquals(lines, pipe(lines + lines, "dedupe", options).ok());
  }

  @Test
  void add_pastTheExpectedLoad_keepsEveryKeyAndTheRate() {
    assertTrue(build(keys(0, 10), "--window", "1.5d").ok().contains("an expiring filter"));
    pipe(keys(10, 20_000), "add", filter).ok();
    assertHolds(filter, keys(0, 20_000));
    JsonObject info = info(filter);
    assertEquals("expiring", info.get("variant").getAsString());
    assertEquals(Duration.ofHours(36).toMillis(), info.get("windowMillis").getAsLong());
    assertTrue(info.get("currentFpp").getAsDouble() <= 0.01);
    assertTrue(bloom("info", filter).ok().contains("window:         36h\n"));
  }

  @Test
  void storedKeys_expireAndAnAddFreesTheirMemory() throws IOException {
    build(keys(0, 20_000), "--window", SHORT_WINDOW, "--expected", 100).ok();
    long before = Files.size(filter);
    outlastShortWindow();
    assertEquals(new Result(1, "", ""), pipe(keys(0, 20_000), "query", filter, "--present"));
    assertEquals(0, info(filter).get("approximateKeys").getAsLong());
    bloom("add", filter, "new").ok();
    assertTrue(Files.size(filter) < before);
  }

  @Test
  void filterWithItsOwnClock_keepsItsKeysAndRefusesAChange() throws IOException {
    ExpiringBloomFilter<String> library =
        ExpiringBloomFilter.create(
            Funnels.textFunnel(),
            Duration.ofHours(1),
            10,
            0.01,
            InstantSource.fixed(Instant.EPOCH));
    library.put("a");
    library.saveTo(filter);
    assertHolds(filter, "a\n");
    assertRefusedHarmlessly(() -> bloom("add", filter, "b"), "clock of its own");
  }

  @Test
  void mergeAndRemove_areRefused() throws IOException {
    build("a\n", "--variant", "expiring", "--window", "1d").ok();
    assertRefusedHarmlessly(
        () -> bloom("merge", filter, filter, "-o", filter), "an expiring filter", "bloom add");
    assertRefusedHarmlessly(() -> bloom("remove", filter, "a"), "an expiring filter");
    assertRefusedHarmlessly(() -> build("a\n", "--variant", "expiring"), "--window");
    assertRefusedHarmlessly(
        () -> build("a\n", "--variant", "counting", "--window", "1d"), "--window");
  }

  @Test
  void plan_givesTheMemoryOfASteadyStream() {
    long[] millis = {0};
    ExpiringBloomFilter<Long> library =
        ExpiringBloomFilter.create(
            Funnels.longFunnel(),
            Duration.ofSeconds(10),
            10_000,
            0.01,
            () -> Instant.ofEpochMilli(millis[0]));
    for (; millis[0] < 20_000; millis[0]++) {
      library.putLong(millis[0]);
    }
    String plans = bloom("plan", "10k", "--json").ok();
    JsonObject plan = JsonParser.parseString(plans).getAsJsonArray().get(3).getAsJsonObject();
    assertEquals("expiring", plan.get("variant").getAsString());
    assertEquals(library.sizeInBytes(), plan.get("sizeInBytes").getAsLong());
  }

  @ParameterizedTest
  @CsvSource({
    "24h, PT24H",
    "1.5 H, PT1H30M",
    "15m, PT15M",
    "15min, PT15M",
    "2w, P14D",
    "0.1ms, PT0.001S"
  })
  void time_isReadAsPeopleWriteIt(String text, Duration expected) {
    assertEquals(expected, new Quantities.Time().convert(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"24", "0s", "1M", "1,5h", "h"})
  void time_thatIsAmbiguousOrMalformed_isRefused(String text) {
    bloom("dedupe", "--window", text).refused("24h");
  }
}
