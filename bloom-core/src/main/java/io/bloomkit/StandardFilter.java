package io.bloomkit;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.TableFilter;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.BitTable;
import java.io.IOException;

/** Binds a funnel to a table of bits. */
final class StandardFilter<T> extends TableFilter<T> implements StandardBloomFilter<T> {
  private final BitTable table;

  private StandardFilter(Funnel<? super T> funnel, Header header, BitTable table) {
    super(funnel, header);
    this.table = table;
  }

  static <T> StandardFilter<T> empty(Funnel<? super T> funnel, Shape shape, long seed) {
    Header header =
        new Header(
            Variant.STANDARD, funnel.id(), seed, shape.expectedKeys(), shape.fpp(), shape.layout());
    return new StandardFilter<>(funnel, header, new BitTable(shape.layout(), header.multiplier(0)));
  }

  static <T> StandardFilter<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
    Header header = in.header(Variant.STANDARD, funnel.id());
    BitTable table = new BitTable(header.layout(), header.multiplier(0), in.readSingleTable());
    return new StandardFilter<>(funnel, header, table);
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
  protected int putBatch(Batch batch, int count) {
    table.putAll(batch, count);
    return 0;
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

  private Object writeReplace() {
    return new Serialized(this);
  }

  private static final class Serialized extends SerializedForm {
    private static final long serialVersionUID = 1;

    Serialized(StandardFilter<?> filter) {
      super(filter.funnel, filter::writeTo);
    }

    @Override
    protected BloomQuery<?> read(FilterInput in, Funnel<?> funnel) throws IOException {
      return StandardFilter.read(in, funnel);
    }
  }
}
