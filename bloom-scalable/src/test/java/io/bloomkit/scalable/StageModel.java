package io.bloomkit.scalable;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.Sizing;
import java.util.List;

/** A stage as the design describes it. It does not use StagePlan, so that it can check that. */
record StageModel(Layout layout, long capacity) {
  private static final int STEPS = 32;

  static StageModel sized(long capacity, double rate) {
    long keys = (long) Math.ceil((double) capacity / (1 - rate));
    return new StageModel(Sizing.paired(Cells.BITS, keys, rate), capacity);
  }

  /** A later stage of the default growth takes all the keys that its table has room for. */
  static StageModel filledUp(long capacity, double rate) {
    Layout layout = sized(capacity, rate).layout;
    long most = capacity;
    while (layout.rate(Math.ceil((double) (most + 1) / (1 - rate))) <= 0.985 * rate) {
      most++;
    }
    return new StageModel(layout, most);
  }

  /** The default growth spends up to 3.54 times the textbook memory at the first stage's rate. */
  static StageModel after(List<StageModel> stages, double firstRate, double rate) {
    long keys = stages.stream().mapToLong(StageModel::capacity).sum();
    long bits = stages.stream().mapToLong(stage -> stage.layout.slots()).sum();
    long affordable =
        (long)
            ((3.54 * Sizing.textbookSlots(keys, firstRate) - (double) bits)
                / (1.1 * Sizing.textbookSlots(1, rate)));
    return filledUp(
        Math.max(keys / 2 + 1, Math.min(affordable, keys < 1 << 23 ? affordable : keys)), rate);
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

  /** The inverse of {@link #keysSeen}. */
  double newAmong(double seen) {
    double fresh = 0;
    for (int i = 0; i < STEPS; i++) {
      fresh += seen / STEPS * (1 - layout.rate((i + 0.5) * seen / STEPS));
    }
    return fresh;
  }
}
