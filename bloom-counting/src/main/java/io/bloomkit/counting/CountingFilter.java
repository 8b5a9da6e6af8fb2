package io.bloomkit.counting;

import com.esotericsoftware.kryo.DefaultSerializer;
import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.BloomView;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.Funnel;
import io.bloomkit.internal.Copyable;
import io.bloomkit.internal.KryoSerializer;
import io.bloomkit.internal.ReadOnlyFilter;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.TableFilter;
import io.bloomkit.internal.VariantReader;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.format.StoredTables;
import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Checks;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.internal.layout.Sizing;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.HeapTable;
import java.io.IOException;
import java.util.List;
import java.util.function.LongPredicate;

/** Binds a funnel to a table of counters. */
@DefaultSerializer(KryoSerializer.class)
final class CountingFilter<T> extends TableFilter<T> implements CountingBloomFilter<T>, Copyable {
  private final CounterTable table;
  private final BatchAction removing;
  private final LongPredicate lowering;

  private CountingFilter(Funnel<? super T> funnel, Header header, CounterTable table) {
    super(funnel, header);
    this.table = table;
    this.removing = table::removeAll;
    this.lowering = table::remove;
  }

  private CountingFilter(Funnel<? super T> funnel, Header header, long[] array) {
    this(funnel, header, new CounterTable(header.layout(), header.multiplier(0), array));
  }

  static <T> CountingFilter<T> empty(
      Funnel<? super T> funnel, long expected, double fpp, long seed) {
    long keys = Checks.zeroAsOne(expected);
    PairedLayout layout = Sizing.paired(Cells.COUNTERS, keys, fpp);
    Header header =
        new Header(Variant.COUNTING, funnel.id(), seed, keys, fpp, layout).madeWith(funnel);
    return new CountingFilter<>(funnel, header, HeapTable.newArray(layout.words()));
  }

  static <T> CountingFilter<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
    Header header = in.header(Variant.COUNTING, funnel);
    return new CountingFilter<>(funnel, header, in.readSingleTable());
  }

  @Override
  protected boolean holds(long hash) {
    return table.contains(hash);
  }

  @Override
  public boolean putHash(long hash) {
    return table.put(hash);
  }

  @Override
  protected int putAndFindNew(Batch batch, int count) {
    return table.putAndFindNew(batch, count);
  }

  @Override
  protected int putBatch(Batch batch, int count) {
    table.putAll(batch, count);
    return 0;
  }

  @Override
  public boolean remove(T key) {
    return remove(key, lowering);
  }

  @Override
  public boolean removeLong(long key) {
    return table.remove(hashOfLong(key));
  }

  @Override
  public boolean removeHash(long hash) {
    return mayBeOldKey(hash) || table.remove(hash);
  }

  @Override
  public int removeLongs(long[] keys, int offset, int length) {
    return applyToLongs(removing, keys, offset, length, null);
  }

  @Override
  public long removeEach(Iterable<? extends T> keys) {
    return removeEach(keys, removing, lowering);
  }

  @Override
  public long countAtMost(T key) {
    long hash = hashOf(key);
    int lowest = mayHoldAsOldKey(key, hash) ? CounterTable.STUCK : table.lowestCounter(hash);
    return lowest == CounterTable.STUCK ? Long.MAX_VALUE : lowest;
  }

  @Override
  public long saturatedCounters() {
    return table.stuckCounters();
  }

  @Override
  public BloomView<T> snapshot() {
    Header flags = header.with(Variant.SNAPSHOT, header.parts());
    return new ReadOnlyFilter<>(funnel, new StoredTables(flags, List.of(table.flags()), 0));
  }

  @Override
  public boolean isCompatible(BloomFilter<T> other) {
    return mismatch(other) == null;
  }

  @Override
  public void putAll(BloomFilter<T> other) {
    checkCompatible(other);
    CountingFilter<T> that = (CountingFilter<T>) other;
    merge(that, () -> table.add(that.table));
  }

  @Override
  public CountingBloomFilter<T> copy() {
    return new CountingFilter<>(funnel, header, table.copy());
  }

  @Override
  protected CounterTable table() {
    return table;
  }

  private Object writeReplace() {
    return new Serialized(this);
  }

  private static final class Serialized extends SerializedForm {
    private static final long serialVersionUID = 1;

    Serialized(CountingFilter<?> filter) {
      super(filter.funnel, filter::writeTo);
    }

    @Override
    protected BloomQuery<?> read(FilterInput in, Funnel<?> funnel) throws IOException {
      return CountingFilter.read(in, funnel);
    }
  }

  /** Lets core's FilterFiles load this variant. */
  public static final class Reader implements VariantReader {
    @Override
    public <T> BloomView<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
      return CountingFilter.read(in, funnel);
    }
  }
}
