package io.bloomkit.scalable;

import com.esotericsoftware.kryo.DefaultSerializer;
import io.bloomkit.BloomQuery;
import io.bloomkit.BloomView;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.AbstractFilter;
import io.bloomkit.internal.Copyable;
import io.bloomkit.internal.KryoSerializer;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.VariantReader;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.FilterOutput;
import io.bloomkit.internal.format.Growth;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Batch.Operation;
import io.bloomkit.internal.table.Chain;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;

/** Binds a funnel to a growing chain of bit tables. */
@DefaultSerializer(KryoSerializer.class)
final class ScalableFilter<T> extends AbstractFilter<T>
    implements ScalableBloomFilter<T>, Copyable {
  /** Only {@link #clear} replaces it. */
  private volatile StageChain chain;

  private ScalableFilter(Funnel<? super T> funnel, Stages stages) {
    super(funnel);
    this.chain = chainOf(stages);
  }

  private static StageChain chainOf(Stages stages) {
    Growth growth = Objects.requireNonNull(stages.header.growth());
    return new StageChain(new StagePlan(stages.header.fpp(), growth), stages);
  }

  static <T> ScalableFilter<T> empty(
      Funnel<? super T> funnel, long capacity, double fpp, Scaling scaling) {
    Header.Part first = new StagePlan(fpp, scaling.growth).first(capacity);
    Header header =
        new Header(
            Variant.SCALABLE,
            funnel.id(),
            scaling.seed,
            first.capacity(),
            fpp,
            scaling.growth,
            null,
            List.of(first));
    return new ScalableFilter<>(funnel, Stages.empty(header.madeWith(funnel)));
  }

  static <T> ScalableFilter<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
    Header header = in.header(Variant.SCALABLE, funnel);
    return new ScalableFilter<>(
        funnel, new Stages(header, Stages.readTables(in), in.readTrailer(true)));
  }

  @Override
  protected boolean holds(long hash) {
    return chain.contains(hash);
  }

  @Override
  protected boolean holdsOldKeys() {
    return header().holdsOldKeys();
  }

  @Override
  protected int apply(Operation operation, Batch batch, int count) {
    return operation == Operation.LOOK_UP
        ? Chain.findAll(chain.stages().tables, 0, batch, count)
        : Chain.listLeft(batch, chain.putAndKeepNew(batch, count));
  }

  @Override
  public boolean putHash(long hash) {
    return chain.put(hash);
  }

  private Header header() {
    return chain.stages().header;
  }

  @Override
  public int stageCount() {
    return header().parts().size();
  }

  @Override
  public long capacity() {
    return StagePlan.capacity(header().parts());
  }

  @Override
  public long maxKeys() {
    return StagePlan.capacity(chain.plan.all(header().parts()));
  }

  @Override
  public double expectedFpp() {
    return Chain.rate(chain.stages().tables, 0);
  }

  @Override
  public long approximateElementCount() {
    return chain.stages().keys();
  }

  @Override
  public boolean isOverCapacity() {
    return false;
  }

  @Override
  public long sizeInBytes() {
    return header().bodyBytes();
  }

  @Override
  public long serializedSize() {
    return header().fileBytes();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    Stages now = chain.stages();
    FilterOutput.write(out, now.header, now.tables, now.quota::used);
  }

  @Override
  public ScalableBloomFilter<T> copy() {
    return new ScalableFilter<>(funnel, chain.stages().copy());
  }

  @Override
  public void clear() {
    chain = chainOf(Stages.empty(header().afterClear(funnel)));
  }

  @Override
  public String toString() {
    return header().summary();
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

  /** Lets core's FilterFiles load the variants of this module. */
  public static final class Reader implements VariantReader {
    @Override
    public <T> BloomView<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
      return in.header().variant() == Variant.EXPIRING
          ? ExpiringFilter.read(in, funnel, null)
          : ScalableFilter.read(in, funnel);
    }
  }
}
