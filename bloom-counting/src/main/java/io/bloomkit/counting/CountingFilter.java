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
import io.bloomkit.internal.table.Batch.Operation;
import io.bloomkit.internal.table.HeapTable;
import java.io.IOException;
import java.util.List;

/** Binds a funnel to a table of counters. */
@DefaultSerializer(KryoSerializer.class)
final class CountingFilter<T> extends TableFilter<T> implements CountingBloomFilter<T>, Copyable {
  private final CounterTable table;

  private CountingFilter(Funnel<? super T> funnel, Header header, CounterTable table) {
    super(funnel, header);
    this.table = table;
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
  protected int apply(Operation operation, Batch batch, int count) {
    return switch (operation) {
      case LOOK_UP -> table.findAll(batch, count);
      case PUT -> table.putAll(batch, count);
      case PUT_AND_REPORT -> table.putAndFindNew(batch, count);
      case REMOVE -> table.removeAll(batch, count);
    };
  }

  @Override
  public boolean remove(T key) {
    long hash = hashOf(key);
    return mayHoldAsOldKey(key, hash) ? removeOldKey(key, hash, table::remove) : table.remove(hash);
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
    return applyToLongs(Operation.REMOVE, keys, offset, length, null);
  }

  @Override
  public long removeEach(Iterable<? extends T> keys) {
    return removeEach(keys, this::remove);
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
