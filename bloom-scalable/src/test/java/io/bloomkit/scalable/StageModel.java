package io.bloomkit.scalable;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;

/** A stage as the design describes it. It does not use StagePlan, so that it can check that. */
record StageModel(Layout layout, long capacity) {
  private static final int STEPS = 32;

  static StageModel sized(long capacity, double rate) {
    long keys = (long) Math.ceil((double) capacity / (1 - rate));
    return new StageModel(Sizing.paired(Cells.BITS, keys, rate), capacity);
  }

  /** Returns the next stage by the default growth: eightfold, and twofold from 128 KiB on. */
  StageModel next(double rate) {
    return sized(capacity * (layout.bytes() < 128 * 1024 ? 8 : 2), rate);
  }

  /** Returns how many random keys the stage has seen by the time that this many were new to it. */
  double keysSeen(long fresh) {
    double step = (double) fresh / STEPS;
    double seen = 0;
    for (int i = 0; i < STEPS; i++) {
      seen += step / (1 - layout.rate(seen + step / 2));
    }
    return seen;
  }
}
