package io.bloomkit;

import com.esotericsoftware.kryo.DefaultSerializer;
import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.internal.Copyable;
import io.bloomkit.internal.KryoSerializer;
import io.bloomkit.internal.SerializedForm;
import io.bloomkit.internal.TableFilter;
import io.bloomkit.internal.format.FilterInput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Batch.Operation;
import io.bloomkit.internal.table.BitTable;
import java.io.IOException;

/** Binds a funnel to a table of bits. */
@DefaultSerializer(KryoSerializer.class)
final class StandardFilter<T> extends TableFilter<T> implements StandardBloomFilter<T>, Copyable {
  private final BitTable table;

  /** By how many keys the bits that an intersection left behind overstate the count. */
  private volatile long phantomKeys;

  private StandardFilter(Funnel<? super T> funnel, Header header, BitTable table) {
    super(funnel, header);
    this.table = table;
  }

  static <T> StandardFilter<T> empty(Funnel<? super T> funnel, Shape shape, long seed) {
    Header header =
        new Header(
                Variant.STANDARD,
                funnel.id(),
                seed,
                shape.expectedKeys(),
                shape.fpp(),
                shape.layout())
            .madeWith(funnel);
    return new StandardFilter<>(funnel, header, new BitTable(shape.layout(), header.multiplier(0)));
  }

  static <T> StandardFilter<T> read(FilterInput in, Funnel<? super T> funnel) throws IOException {
    Header header = in.header(Variant.STANDARD, funnel);
    BitTable table = new BitTable(header.layout(), header.multiplier(0), in.readSingleTable());
    return new StandardFilter<>(funnel, header, table);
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
      default -> table.putAndFindNew(batch, count);
    };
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
    StandardFilter<T> that = (StandardFilter<T>) other;
    merge(that, () -> table.unite(that.table));
    phantomKeys = Math.max(phantomKeys, that.phantomKeys);
  }

  @Override
  public void retainAll(BloomFilter<T> other) {
    long overlap = approximateOverlap(other);
    StandardFilter<T> that = (StandardFilter<T>) other;
    if (hasOldKeys() || that.hasOldKeys()) {
      oldKeys.checkIntersection();
      changeHeader(Header::afterIntersectionWithOldKeys);
    }
    merge(that, () -> table.intersect(that.table));
    phantomKeys = Math.max(0, table.fill().keys() - overlap);
  }

  @Override
  public long approximateOverlap(BloomFilter<T> other) {
    checkCompatible(other);
    StandardFilter<T> that = (StandardFilter<T>) other;
    long union = table.fillOfUnion(that.table).keys();
    if (union == Long.MAX_VALUE) {
      return union;
    }
    long overlap = Math.max(0, table.fill().keys() - union + that.table.fill().keys());
    return Math.min(overlap, Math.min(approximateElementCount(), that.approximateElementCount()));
  }

  @Override
  public long approximateElementCount() {
    long keys = super.approximateElementCount();
    return keys == Long.MAX_VALUE ? keys : Math.max(0, keys - phantomKeys);
  }

  @Override
  public void clear() {
    super.clear();
    phantomKeys = 0;
  }

  @Override
  public StandardBloomFilter<T> copy() {
    StandardFilter<T> copy = new StandardFilter<>(funnel, header, table.copy());
    copy.phantomKeys = phantomKeys;
    return copy;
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
