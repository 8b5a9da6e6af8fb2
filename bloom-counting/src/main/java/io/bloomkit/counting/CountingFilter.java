package io.bloomkit.counting;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomView;
import io.bloomkit.Funnel;
import io.bloomkit.internal.AbstractFilter;
import io.bloomkit.internal.Batch;
import io.bloomkit.internal.Cells;
import io.bloomkit.internal.FilterInput;
import io.bloomkit.internal.Hashes;
import io.bloomkit.internal.Header;
import io.bloomkit.internal.HeapTable;
import io.bloomkit.internal.Kind;
import io.bloomkit.internal.PairedLayout;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.Sizing;
import io.bloomkit.internal.StoredTables;
import io.bloomkit.internal.TableFilter;
import io.bloomkit.internal.TableView;
import io.bloomkit.internal.VariantReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Binds a funnel to a table of counters. */
final class CountingFilter<T> extends TableFilter<T> implements CountingBloomFilter<T> {
  private final Funnel<? super T> funnel;
  private final CounterTable table;

  private CountingFilter(Funnel<? super T> funnel, Header header, CounterTable table) {
    super(header);
    this.funnel = funnel;
    this.table = table;
  }

  private CountingFilter(Funnel<? super T> funnel, Header header, long[] array) {
    this(
        funnel,
        header,
        new CounterTable((PairedLayout) header.layout(), header.multiplier(0), array));
  }

  static <T> CountingFilter<T> empty(Funnel<? super T> funnel, long keys, double fpp, long seed) {
    PairedLayout layout = Sizing.paired(Cells.COUNTERS, keys, fpp);
    Header header = new Header(Kind.COUNTING, funnel.id(), seed, keys, fpp, layout);
    return new CountingFilter<>(funnel, header, HeapTable.newArray(layout.words()));
  }

  static <T> CountingFilter<T> read(FilterInput in, Header header, Funnel<? super T> funnel)
      throws IOException {
    return new CountingFilter<>(funnel, header, in.readSingleTable(header));
  }

  @Override
  protected long hash(T key) {
    return funnel.hash(key);
  }

  @Override
  public boolean mightContainHash(long hash) {
    return table.contains(hash);
  }

  @Override
  public boolean putHash(long hash) {
    return table.put(hash);
  }

  @Override
  protected void putBatch(Batch batch, int count) {
    table.prefetch(batch, count);
    for (int i = 0; i < count; i++) {
      table.put(batch.hashes[i]);
    }
  }

  @Override
  public boolean remove(T key) {
    return table.remove(hashOf(key));
  }

  @Override
  public boolean removeLong(long key) {
    checkLongKeys();
    return table.remove(Hashes.ofLong(key));
  }

  @Override
  public boolean removeHash(long hash) {
    return table.remove(hash);
  }

  @Override
  public int removeLongs(long[] keys, int offset, int length) {
    checkLongKeys();
    return update(keys, offset, length, false, CountingFilter::removeBatch);
  }

  @Override
  public long removeEach(Iterable<? extends T> keys) {
    return updateEach(keys, CountingFilter::removeBatch);
  }

  /** Static, so that passing it allocates nothing. */
  private static int removeBatch(AbstractFilter<?> filter, Batch batch, int count) {
    CounterTable table = ((CountingFilter<?>) filter).table;
    table.prefetch(batch, count);
    int removed = 0;
    for (int i = 0; i < count; i++) {
      removed += table.remove(batch.hashes[i]) ? 1 : 0;
    }
    return removed;
  }

  @Override
  public long countAtMost(T key) {
    int lowest = table.lowestCounter(hashOf(key));
    return lowest == CounterTable.STUCK ? Long.MAX_VALUE : lowest;
  }

  @Override
  public long saturatedCounters() {
    return table.stuckCounters();
  }

  @Override
  public BloomView<T> snapshot() {
    Header flags = header.with(Kind.SNAPSHOT, header.parts());
    return new Snapshot<>(funnel, new StoredTables(flags, List.of(table.flags()), 0));
  }

  @Override
  public boolean isCompatible(BloomFilter<T> other) {
    return mismatch(other) == null;
  }

  @Override
  public void putAll(BloomFilter<T> other) {
    checkCompatible(other);
    table.add(((CountingFilter<T>) other).table);
  }

  @Override
  public CountingBloomFilter<T> copy() {
    return new CountingFilter<>(funnel, header, table.copy());
  }

  @Override
  protected CounterTable table() {
    return table;
  }

  @Override
  protected Object funnel() {
    return funnel;
  }

  private static final class Snapshot<T> extends TableView<T> implements BloomView<T> {
    private final Funnel<? super T> funnel;

    Snapshot(Funnel<? super T> funnel, StoredTables stored) {
      super(stored);
      this.funnel = funnel;
    }

    @Override
    protected long hash(T key) {
      return funnel.hash(key);
    }
  }

  private Object writeReplace() {
    return new Serialized(this);
  }

  private static final class Serialized extends SerializedForm<Funnel<?>> {
    private static final long serialVersionUID = 1;

    Serialized(CountingFilter<?> filter) {
      super(filter.funnel, filter::writeTo);
    }

    @Override
    protected Object read(InputStream in, Funnel<?> funnel) throws IOException {
      return CountingBloomFilter.readFrom(in, funnel);
    }
  }

  /** Lets core's FilterFiles load this variant. */
  public static final class Reader implements VariantReader {
    @Override
    public Kind kind() {
      return Kind.COUNTING;
    }

    @Override
    public Object read(FilterInput in, Header header, Object funnel) throws IOException {
      return CountingFilter.read(in, header, (Funnel<?>) funnel);
    }
  }
}
