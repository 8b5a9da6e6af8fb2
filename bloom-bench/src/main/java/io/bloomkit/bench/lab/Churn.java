package io.bloomkit.bench.lab;

/** The workloads of the counting experiment. */
enum Churn {
  /** The oldest keys make way for new ones. */
  DISTINCT_KEYS("distinct keys"),
  /** The same, but some keys are put, and later removed, often enough to saturate counters. */
  HOT_KEYS("1% of keys put 20 times"),
  /** Keys that were never put are removed. */
  ILLEGAL_REMOVES("illegal removes");

  /** Keys are replaced in runs of this many, and the first of each run is the hot one. */
  private static final int RUN = 100;

  private static final int HOT_PUTS = 20;

  final String label;

  Churn(String label) {
    this.label = label;
  }

  LabFilter build(Setting setting, Keys keys, long seed) {
    long n = setting.n();
    int repeats = this == HOT_KEYS ? HOT_PUTS - 1 : 0;
    KitFilter filter = KitFilter.counting(n, setting.p(), seed);
    for (int round = 0; round <= setting.turnover(); round++) {
      for (long offset = 0; offset < n; offset += RUN) {
        long first = round * n + offset;
        long count = Math.min(RUN, n - offset);
        for (int pass = 0; pass <= repeats; pass++) {
          if (round > 0) {
            filter.remove(keys, first - n, pass == 0 ? count : 1);
          }
          keys.put(filter, first, pass == 0 ? count : 1);
        }
      }
    }
    filter.remove(keys, setting.firstMember() + n, n * setting.illegalRemoves());
    return filter;
  }
}
