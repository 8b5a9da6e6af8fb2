package io.bloomkit.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import io.bloomkit.BloomFilter;
import io.bloomkit.FilterFiles;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.counting.CountingBloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeTest extends CommandTestBase {
  @ParameterizedTest
  @EnumSource(names = {"STANDARD", "COUNTING", "SCALABLE"})
  void add_upToTheCapacity_keepsOldAndNewKeys(Variant variant) throws IOException {
    build(keys(0, 500), "--variant", variant, "--expected", 1000).ok();
    bloom("add", filter, "key500", "key501").ok();
    pipe(keys(502, 1000), "add", filter).ok();
    assertHolds(filter, keys(0, 1000));
    assertEquals(List.of("keys.bloom"), fileNames());
  }

  @ParameterizedTest
  @ValueSource(strings = {"standard", "counting"})
  void add_pastTheCapacity_isRefused(String variant) throws IOException {
    build(keys(0, 10_000), "--variant", variant).ok();
    assertRefusedHarmlessly(
        () -> pipe(keys(10_000, 10_500), "add", filter), "10,000", "--expected", "scalable");
  }

  @Test
  void add_oneKeyAtATime_stopsWithinTheRootOfTheCapacity() {
    build(keys(0, 400)).ok();
    int next = 400;
    while (bloom("add", filter, "key" + next).status() == 0) {
      next++;
      JsonObject info = info(filter);
      assertTrue(
          info.get("approximateKeys").getAsLong() <= 420
              || info.get("currentFpp").getAsDouble() <= 0.01);
    }
    bloom("add", filter, "key" + next).refused("sized for 400");
  }

  @Test
  void add_pastTheCapacityButWithinTheRate_isAccepted() {
    build("1\n2\n3\n4\n5\n").ok();
    bloom("add", filter, "6").ok();
    assertHolds(filter, "1\n6\n");
    JsonObject info = info(filter);
    assertTrue(info.get("approximateKeys").getAsLong() > info.get("expectedKeys").getAsLong());
    assertTrue(info.get("currentFpp").getAsDouble() < 0.01);
    assertFalse(info.get("overCapacity").getAsBoolean());
  }

  @Test
  void add_toAScalableFilter_growsIt() {
    build(keys(0, 10), "--variant", "scalable").ok();
    pipe(keys(10, 50_000), "add", filter).ok();
    assertHolds(filter, keys(0, 50_000));
    assertTrue(info(filter).get("stages").getAsInt() > 1);
    assertTrue(info(filter).get("currentFpp").getAsDouble() <= 0.01);
  }

  @Test
  void add_withABadLineOrAFileNameForAKey_addsNothing() throws IOException {
    build("1\n", "--keys", "long", "--expected", 100).ok();
    Path list = Files.writeString(folder.resolve("more.txt"), "2\nthree\n");
    assertRefusedHarmlessly(() -> bloom("add", filter, "--from", list), "Line 2", "more.txt");
    assertRefusedHarmlessly(() -> bloom("add", filter, list), "--from");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void add_throughALink_changesItsTarget() throws IOException {
    build("a\n", "--expected", 100).ok();
    Path link = Files.createSymbolicLink(folder.resolve("link"), filter);
    bloom("add", link, "b").ok();
    assertTrue(Files.isSymbolicLink(link));
    assertHolds(filter, "a\nb\n");
  }

  @Test
  void remove_takesOnlyItsKeys() {
    build(keys(0, 1000), "--variant", "counting", "--fpp", "1e-9").ok();
    pipe(keys(0, 400) + keys(0, 400), "remove", filter).ok();
    assertEquals(keys(400, 1000), pipe(keys(0, 1000), "query", filter, "--present").ok());
  }

  @Test
  void remove_ofAKeyAddedTwice_needsBothRemovals() throws IOException {
    build("a\na\nb\nb\n", "--variant", "counting", "--fpp", "1e-9").ok();
    assertTrue(bloom("remove", filter, "a").ok().contains("Still 'maybe': 1"));
    assertRefusedHarmlessly(() -> bloom("remove", filter, "--repeats", "a", "a"), "as often");
    bloom("remove", filter, "--repeats", "a", "b", "b").ok();
    assertEquals(new Result(1, "no\ta\nno\tb\n", ""), bloom("query", filter, "a", "b"));
  }

  @Test
  void remove_ofAListWithStrangers_removesNothing() throws IOException {
    build(keys(0, 1000), "--variant", "counting").ok();
    assertRefusedHarmlessly(() -> pipe(keys(900, 2000), "remove", filter), "nothing was removed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"standard", "scalable"})
  void remove_fromAnotherVariant_isRefused(String variant) throws IOException {
    build("a\n", "--variant", variant).ok();
    assertRefusedHarmlessly(() -> bloom("remove", filter, "a"), "--variant counting");
  }

  @Test
  void snapshot_answersButRefusesChanges() throws IOException {
    CountingBloomFilter<String> counting =
        CountingBloomFilter.create(Funnels.textFunnel(), 9, 0.01);
    counting.put("a");
    counting.snapshot().saveTo(filter);
    assertHolds(filter, "a\n");
    assertRefusedHarmlessly(() -> bloom("add", filter, "b"), "snapshot");
    assertRefusedHarmlessly(() -> bloom("merge", filter, filter, "-o", filter), "snapshot");
  }

  private Path part(String name, String lines, Object... options) {
    pipe(lines, "build", "-", "-o", folder.resolve(name), options).ok();
    return folder.resolve(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"standard", "counting"})
  void merge_equalsOneBuildOfAllKeys(String variant) throws IOException {
    Object options = new Object[] {"--variant", variant, "--expected", 3000};
    build(keys(0, 3000), options).ok();
    Path a = part("a", keys(0, 1000), options);
    Path b = part("b", keys(1000, 2000), options);
    Path c = part("c", keys(2000, 3000), options);
    bloom("merge", a, b, c, "-o", a).ok();
    assertArrayEquals(Files.readAllBytes(filter), Files.readAllBytes(a));
  }

  @Test
  void merge_thatWouldMissTheRateOrMixFilters_isRefused() throws IOException {
    build(keys(0, 1000)).ok();
    assertMergeRefused(part("b", keys(1000, 2000)), "sized for 1,000");
    assertMergeRefused(part("b", keys(0, 999)), "expectedKeys differs: 1000 and 999");
    assertMergeRefused(part("b", keys(0, 1000), "--fpp", "2%"), "fpp differs: 0.01 and 0.02");
    assertMergeRefused(part("b", keys(0, 1000), "--keys", "exact"), "funnel differs");
    assertMergeRefused(part("b", keys(0, 1000), "--variant", "counting"), "counting filter");
    assertMergeRefused(part("b", keys(0, 1000), "--variant", "scalable"), "bloom add");
  }

  private void assertMergeRefused(Path other, String part) throws IOException {
    assertRefusedHarmlessly(() -> bloom("merge", filter, other, "-o", filter), part);
  }

  @Test
  void customFunnel_takesNoKeysAndMergesOnlyIfNamed() throws IOException {
    Funnel<Integer> unnamed = (key, into) -> into.putInt(key).putInt(key);
    BloomFilter.create(unnamed, 10, 0.01).saveTo(filter);
    assertMergeRefused(filter, "Funnels.named");

    Funnel<Integer> named = Funnels.named("pair", unnamed);
    BloomFilter<Integer> other = BloomFilter.create(named, 10, 0.01);
    other.saveTo(filter);
    other.put(7);
    other.saveTo(folder.resolve("other"));
    bloom("merge", filter, folder.resolve("other"), "-o", filter).ok();
    assertTrue(FilterFiles.read(filter, named).mightContain(7));
    assertEquals("custom:pair", info(filter).get("keyType").getAsString());
    bloom("query", filter, "7").refused("custom:pair");
  }
}
