package io.bloomkit;

import io.bloomkit.internal.Batch;
import io.bloomkit.internal.BitTable;
import io.bloomkit.internal.FilterInput;
import io.bloomkit.internal.Header;
import io.bloomkit.internal.Kind;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.TableFilter;
import java.io.IOException;
import java.io.InputStream;

/** Binds a funnel to a table of bits. */
final class StandardFilter<T> extends TableFilter<T> implements StandardBloomFilter<T> {
  private final Funnel<? super T> funnel;
  private final BitTable table;

  private StandardFilter(Funnel<? super T> funnel, Header header, BitTable table) {
    super(header);
    this.funnel = funnel;
    this.table = table;
  }

  static <T> StandardFilter<T> empty(Funnel<? super T> funnel, Shape shape, long seed) {
    Header header =
        new Header(
            Kind.STANDARD, funnel.id(), seed, shape.expectedKeys(), shape.fpp(), shape.layout());
    return new StandardFilter<>(funnel, header, new BitTable(shape.layout(), header.multiplier(0)));
  }

  static <T> StandardFilter<T> read(InputStream stream, Funnel<? super T> funnel)
      throws IOException {
    FilterInput in = new FilterInput(stream, FilterInput.STREAM);
    return read(in, in.readHeader(Kind.STANDARD, funnel.id()), funnel);
  }

  static <T> StandardFilter<T> read(FilterInput in, Header header, Funnel<? super T> funnel)
      throws IOException {
    BitTable table =
        new BitTable(header.layout(), header.multiplier(0), in.readSingleTable(header));
    return new StandardFilter<>(funnel, header, table);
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
    table.putAll(batch, count);
  }

  @Override
  public Shape shape() {
    return new Shape(header.expectedKeys(), header.fpp(), header.layout());
  }

  @Override
  public boolean isCompatible(BloomFilter<T> other) {
    return mismatch(other) == null;
  }

  @Override
  public void putAll(BloomFilter<T> other) {
    checkCompatible(other);
    table.unite(((StandardFilter<T>) other).table);
  }

  @Override
  public void retainAll(BloomFilter<T> other) {
    checkCompatible(other);
    table.intersect(((StandardFilter<T>) other).table);
  }

  @Override
  public StandardBloomFilter<T> copy() {
    return new StandardFilter<>(funnel, header, table.copy());
  }

  @Override
  protected BitTable table() {
    return table;
  }

  @Override
  protected Object funnel() {
    return funnel;
  }

  private Object writeReplace() {
    return new Serialized(this);
  }

  private static final class Serialized extends SerializedForm<Funnel<?>> {
    private static final long serialVersionUID = 1;

    Serialized(StandardFilter<?> filter) {
      super(filter.funnel, filter::writeTo);
    }

    @Override
    protected Object read(InputStream in, Funnel<?> funnel) throws IOException {
      return StandardFilter.read(in, funnel);
    }
  }
}
