package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.bloomkit.BloomFilter;
import io.bloomkit.FilterFiles;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnels;
import io.bloomkit.Shape;
import io.bloomkit.cli.terminal.Progress;
import io.bloomkit.cli.terminal.Quantities;
import io.bloomkit.counting.CountingBloomFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InfoAndPlanTest extends CommandTestBase {
  private static JsonArray plan(Object... args) {
    return JsonParser.parseString(bloom("plan", "--json", args).ok()).getAsJsonArray();
  }

  private static JsonObject standardPlan(Object... args) {
    return plan(args).get(0).getAsJsonObject();
  }

  @Test
  void info_agreesWithTheLibrary() throws IOException {
    build(keys(0, 700), "--expected", "2k", "--fpp", "0.1%", "--keys", "caseless").ok();
    var library = FilterFiles.read(filter, Funnels.caselessFunnel());
    JsonObject info = info(filter);
    assertEquals("caseless", info.get("keyType").getAsString());
    assertEquals(2000, info.get("expectedKeys").getAsLong());
    assertEquals(0.001, info.get("fpp").getAsDouble());
    assertEquals(library.approximateElementCount(), info.get("approximateKeys").getAsLong());
    assertEquals(library.expectedFpp(), info.get("currentFpp").getAsDouble());
    assertEquals(Files.size(filter), info.get("fileBytes").getAsLong());
    assertFalse(info.get("overCapacity").getAsBoolean());
    assertTrue(bloom("info", filter).ok().contains("capacity:       2,000\n"));
  }

  @Test
  void info_ofACountingFilter_showsItsStuckCounters() throws IOException {
    build(keys(0, 100), "--variant", "counting").ok();
    assertEquals(0, info(filter).get("stuckCounters").getAsLong());
    pipe("key1\n".repeat(20), "add", filter).ok();
    long stuck = CountingBloomFilter.readFrom(filter, Funnels.textFunnel()).saturatedCounters();
    assertTrue(stuck > 0);
    assertEquals(stuck, info(filter).get("stuckCounters").getAsLong());
    assertTrue(bloom("info", filter).ok().contains("stuck counters: " + stuck + "\n"));
  }

  @Test
  void info_ofAFullFilter_givesNoCount() throws IOException {
    BloomFilter<Long> full = BloomFilter.create(Funnels.longFunnel(), 1, 0.1);
    LongStream.range(0, 100_000).forEach(full::putLong);
    full.saveTo(filter);
    assertTrue(info(filter).get("approximateKeys").isJsonNull());
    assertTrue(info(filter).get("overCapacity").getAsBoolean());
  }

  @ParameterizedTest
  @CsvSource({"STANDARD, 0", "COUNTING, 1", "SCALABLE, 2"})
  void plan_predictsTheSizeThatBuildGives(Variant variant, int row) {
    build(keys(0, 5000), "--variant", variant, "--fpp", "1e-4").ok();
    JsonObject plan = plan("5k", "--fpp", "0.01%").get(row).getAsJsonObject();
    assertEquals(info(filter).get("sizeInBytes"), plan.get("sizeInBytes"));
    assertTrue(bloom("plan", "5k").ok().contains(Variants.whenToPick(variant)));
  }

  @Test
  void plan_forABudget_usesItUp() {
    long keys = standardPlan("--memory", "512MiB").get("expectedKeys").getAsLong();
    assertTrue(Shape.of(keys, 0.01).sizeInBytes() <= 512 << 20);
    assertTrue(Shape.of(keys + 1, 0.01).sizeInBytes() > 512 << 20);
    double rate = standardPlan("1e9", "--memory", "2GB").get("fpp").getAsDouble();
    assertTrue(Shape.of(1_000_000_000, rate).sizeInBytes() <= 2_000_000_000);
    assertTrue(Shape.of(1_000_000_000, rate * 0.9).sizeInBytes() > 2_000_000_000);
  }

  @Test
  void plan_withTooFewOrTooManyFigures_isRefused() {
    bloom("plan").refused("bloom plan 10M");
    bloom("plan", "1M", "--fpp", "1%", "--memory", "1MB").refused("two of");
    bloom("plan", "1e9", "--memory", "1KiB").refused("--memory");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2500000", "2.5M", "2500k", "2.5e6", "2,500,000", "2_500_000", "2.5 m"})
  void count_isReadAsPeopleWriteIt(String text) {
    assertEquals(2_500_000, new Quantities.Count().convert(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,5M", "1,500M", "1.000", "1.000.000", "1e999", "M", ""})
  void count_thatIsAmbiguousOrMalformed_isRefused(String text) {
    bloom("plan", text).refused("whole number");
  }

  @Test
  void progress_waitsASecondAndErasesItself() {
    ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    long[] nanos = {0};
    Progress progress = new Progress(new PrintStream(terminal, true, UTF_8), () -> nanos[0]);
    progress.update("Reading", 1, 4);
    assertEquals(0, terminal.size());
    nanos[0] = 2_000_000_000;
    progress.update("Reading", 2, 4);
    progress.clear();
    String bar = "Reading [" + "#".repeat(15) + "-".repeat(15) + "] 50%";
    assertEquals(bar + "\r" + " ".repeat(bar.length()) + "\r", terminal.toString(UTF_8));
  }
}
