package io.bloomkit.counting.internal;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class MissSamplerTest {
  /** The dice always say no, so a miss is picked only if its chance is 1. */
  @Property(seed = "1", tries = 300)
  void picksEveryMissWhileNoSecondHasMoreThanTheQuota(
      @ForAll @IntRange(min = 1, max = 20) int quota,
      @ForAll @Size(max = 200) List<@IntRange(max = 400) Integer> gapsInMillis) {
    MissSampler sampler = new MissSampler(0, () -> Math.nextDown(1.0));
    Deque<Long> latest = new ArrayDeque<>();
    long now = 0;
    for (int gap : gapsInMillis) {
      now += gap * 1_000_000L;
      if (latest.size() == quota) {
        now = Math.max(now, latest.remove() + 1_000_000_000);
      }
      latest.add(now);
      assertTrue(sampler.picks(now, quota));
    }
  }

  @Property(seed = "1", tries = 5)
  void reachesEveryPlaceInBurstsThatRepeat(@ForAll long seed) {
    MissSampler sampler = new MissSampler(0, new SplittableRandom(seed)::nextDouble);
    long placesPicked = 0;
    for (long millis = 0; millis < 60_000; millis += 10) {
      for (int place = 0; place < 40; place++) {
        placesPicked |= sampler.picks(millis * 1_000_000, 100) && millis > 2000 ? 1L << place : 0;
      }
    }
    assertTrue(Long.bitCount(placesPicked) == 40, Long.toBinaryString(placesPicked));
  }
}
