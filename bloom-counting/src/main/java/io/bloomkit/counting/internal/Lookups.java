package io.bloomkit.counting.internal;

import io.bloomkit.counting.CacheGuard.State;
import io.bloomkit.counting.internal.KeyMirror.Answer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/*
 * The filter is not taken on trust. Some look-ups that it rules out are checked against the store. If
 * a check finds a row, the filter is discarded. The next one is on probation for its first minute, in
 * which every look-up that it rules out is checked.
 */

/** Decides which look-ups reach the store, and learns from their results. Thread-safe. */
public final class Lookups {
  static final Duration PROBATION = Duration.ofMinutes(1);

  private static final int DEFAULT_CHECKS_PER_SECOND = 100;

  /** Whether a look-up goes to the store, and why. */
  public enum Route {
    SKIPPED,
    CHECKED,
    MAYBE,
    UNGUARDED
  }

  /** When this guard first met a filter that was built after that bypass. */
  private record Probation(long bypass, long start) {}

  public final LongAdder avoided = new LongAdder();
  public final LongAdder falsePositives = new LongAdder();
  public final LongAdder found = new LongAdder();
  public final LongAdder unguarded = new LongAdder();
  public final LongAdder checks = new LongAdder();
  public final LongAdder finds = new LongAdder();

  private final KeyMirror mirror;
  private final LongSupplier nanoClock;
  private final MissSampler sampler;
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile int checksPerSecond = DEFAULT_CHECKS_PER_SECOND;
  private volatile Probation probation = new Probation(KeyMirror.NO_BYPASS, 0);

  public Lookups(KeyMirror mirror, LongSupplier nanoClock, DoubleSupplier random) {
    this.mirror = mirror;
    this.nanoClock = nanoClock;
    this.sampler = new MissSampler(nanoClock.getAsLong(), random);
  }

  public void setChecksPerSecond(int checks) {
    checksPerSecond = checks;
  }

  /**
   * For a look-up with a query. Unless it is skipped, the caller must {@link #record} the result.
   */
  public Route route(long hash) {
    Answer answer = mirror.lookUp(hash);
    if (answer != Answer.ABSENT) {
      return answer == Answer.MAYBE ? Route.MAYBE : Route.UNGUARDED;
    }
    int quota = checksPerSecond;
    if (quota > 0 && (isOnProbation() || sampler.picks(nanoClock.getAsLong(), quota))) {
      return Route.CHECKED;
    }
    avoided.increment();
    return Route.SKIPPED;
  }

  public void record(Route route, long hash, boolean exists) {
    switch (route) {
      case MAYBE -> (exists ? found : falsePositives).increment();
      case CHECKED -> {
        checks.increment();
        // The row may have come, and even gone again, through the guard while the query ran.
        if (exists && mirror.lookUp(hash) == Answer.ABSENT && !mirror.wasJustDeleted(hash)) {
          finds.increment();
          bypassed();
        }
      }
      default -> unguarded.increment();
    }
  }

  /** For a look-up without a query, which cannot be checked. */
  public boolean mightExist(long hash) {
    Answer answer = mirror.lookUp(hash);
    if (answer == Answer.MAYBE) {
      return true;
    }
    boolean ruledOut = answer == Answer.ABSENT && !isOnProbation();
    (ruledOut ? avoided : unguarded).increment();
    return !ruledOut;
  }

  /** The state of the guard, given that of its filter. */
  public State state(State ofFilter) {
    return ofFilter == State.ARMED && isOnProbation() ? State.BYPASSED : ofFilter;
  }

  private boolean isOnProbation() {
    long bypass = mirror.lastBypass();
    if (bypass == KeyMirror.NO_BYPASS || checksPerSecond == 0) {
      return false;
    }
    long now = nanoClock.getAsLong();
    Probation known = probation;
    if (known.bypass != bypass) {
      probation = new Probation(bypass, now);
      return true;
    }
    return now - known.start < PROBATION.toNanos();
  }

  /** Discards the filter, which has ruled out a row that exists. */
  void bypassed() {
    // A find during a probation, or while there is no filter, has the cause that was logged before.
    boolean isNews = mirror.servingId() != KeyMirror.NO_FILTER && !isOnProbation();
    mirror.suspend(State.BYPASSED);
    if (!warned.getAndSet(true) || isNews) {
      Rebuilder.LOG.log(
          System.Logger.Level.WARNING,
          """
          A cache guard's filter lacks a row that the store has. Look-ups go to the store until the \
          guard has been rebuilt, and a minute has passed without another such row. Likely causes: \
          another instance writes the table (use the shared guard of bloom-redis); a migration or \
          plain SQL does; the scan does not see all rows, as with tenants; the funnel tells apart \
          keys that the column calls equal (use Funnels.columnFunnel()); or a delete was reported \
          that did not happen.""");
    }
  }
}
