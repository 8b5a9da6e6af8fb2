package io.bloomkit.scalable;

import io.bloomkit.BloomQuery;
import io.bloomkit.BloomView;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.AbstractFilter;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.VariantReader;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.FilterOutput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.BitTable;
import io.bloomkit.internal.table.Chain;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/*
 * One winner across stages. Each stage has at most one winner for a key, but that thread wins the
 * put only if the stage is still the newest after its write. Then the write came before the next
 * stage was published, so every thread that puts into a later stage sees it first. Otherwise the
 * thread competes again in the newest stage.
 */

/** Binds a funnel to a growing chain of bit tables. */
final class ScalableFilter<T> extends AbstractFilter<T> implements ScalableBloomFilter<T> {
  private final StagePlan plan;
  private final Object growthLock = new Object();
  private volatile Stages stages;

  /** Why growth has ended for good, so that later puts fail quickly. Guarded by growthLock. */
  private @Nullable String limit;

  private ScalableFilter(Funnel<? super T> funnel, Stages stages) {
    super(funnel);
    this.plan = new StagePlan(stages.header.fpp(), Objects.requireNonNull(stages.header.growth()));
    this.stages = stages;
  }

  static <T> ScalableFilter<T> empty(
      Funnel<? super T> funnel, long capacity, double fpp, Scaling scaling) {
    Header.Part first = new StagePlan(fpp, scaling.growth).first(capacity);
    Header header =
        new Header(
            Variant.SCALABLE,
            funnel.id(),
            scaling.seed,
            capacity,
            fpp,
            scaling.growth,
            List.of(first));
    BitTable[] tables = {new BitTable(first.layout(), header.multiplier(0))};
    return new ScalableFilter<>(funnel, new Stages(header, tables, 0));
  }

  static <T> ScalableFilter<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
    Header header = in.header(Variant.SCALABLE, funnel.id());
    BitTable[] tables = new BitTable[header.parts().size()];
    for (int i = 0; i < tables.length; i++) {
      tables[i] =
          new BitTable(header.parts().get(i).layout(), header.multiplier(i), in.readTable(i));
    }
    return new ScalableFilter<>(funnel, new Stages(header, tables, in.readTrailer(true)));
  }

  @Override
  public boolean mightContainHash(long hash) {
    Stages now = stages;
    return now.contain(hash, 0, now.count());
  }

  @Override
  protected int findAll(Batch batch, int count) {
    return Chain.findAll(stages.tables, batch, count);
  }

  @Override
  public boolean putHash(long hash) {
    Stages now = stages;
    return !now.contain(hash, 0, now.count()) && insert(hash, now);
  }

  @Override
  protected int putAndFindNew(Batch batch, int count) {
    Stages now = stages;
    int absent = count - Chain.findAll(now.tables, batch, count);
    now.newest.prefetch(batch, absent);
    int fresh = 0;
    for (int i = 0; i < absent; i++) {
      batch.found[fresh] = batch.pending[i];
      fresh += insert(batch.hashes[i], now) ? 1 : 0;
    }
    return fresh;
  }

  /** Puts a hash that was absent from the older stages of {@code seen} after that was read. */
  private boolean insert(long hash, Stages seen) {
    while (true) {
      Stages now;
      int firstUnchecked;
      if (seen.quota.take()) {
        if (!seen.newest.put(hash)) {
          seen.quota.giveBack();
          return false;
        }
        now = stages;
        if (now == seen) {
          return true;
        }
        firstUnchecked = seen.count();
      } else if (seen.newest.contains(hash)) {
        return false;
      } else {
        now = growPast(seen);
        firstUnchecked = seen.count() - 1;
      }
      if (now.contain(hash, firstUnchecked, now.count() - 1)) {
        return false;
      }
      seen = now;
    }
  }

  private Stages growPast(Stages full) {
    synchronized (growthLock) {
      if (stages == full) {
        List<Header.Part> parts = full.header.parts();
        Header.Part next = limit == null ? plan.next(parts) : null;
        if (next == null) {
          limit = limit == null ? plan.limit(parts) : limit;
          throw full(limit);
        }
        try {
          stages = full.plus(next);
        } catch (OutOfMemoryError e) {
          throw full(
              "the heap has no room for its next stage of %s bytes. Raise -Xmx"
                  .formatted(next.layout().bytes()));
        }
      }
      return stages;
    }
  }

  private FilterFullException full(String cause) {
    return new FilterFullException("The filter is full at " + capacity() + " keys: " + cause + ".");
  }

  @Override
  public int stageCount() {
    return stages.count();
  }

  @Override
  public long capacity() {
    return StagePlan.capacity(stages.header.parts());
  }

  @Override
  public long maxKeys() {
    return StagePlan.capacity(plan.all(stages.header.parts()));
  }

  @Override
  public double expectedFpp() {
    return Chain.rate(stages.tables);
  }

  @Override
  public long approximateElementCount() {
    Stages now = stages;
    return now.header.keysInAllStages(now.quota.used());
  }

  @Override
  public boolean isOverCapacity() {
    return false;
  }

  @Override
  public long sizeInBytes() {
    return stages.header.bodyBytes();
  }

  @Override
  public long serializedSize() {
    return stages.header.fileBytes();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    Stages now = stages;
    FilterOutput.write(out, now.header, now.tables, now.quota::used);
  }

  @Override
  public ScalableBloomFilter<T> copy() {
    return new ScalableFilter<>(funnel, stages.copy());
  }

  @Override
  public String toString() {
    return stages.header.summary();
  }

  private Object writeReplace() {
    return new Serialized(this);
  }

  private static final class Serialized extends SerializedForm {
    private static final long serialVersionUID = 1;

    Serialized(ScalableFilter<?> filter) {
      super(filter.funnel, filter::writeTo);
    }

    @Override
    protected BloomQuery<?> read(FilterInput in, Funnel<?> funnel) throws IOException {
      return ScalableFilter.read(in, funnel);
    }
  }

  /** Lets core's FilterFiles load this variant. */
  public static final class Reader implements VariantReader {
    @Override
    public <T> BloomView<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
      return ScalableFilter.read(in, funnel);
    }
  }
}
