package io.bloomkit.internal;

import io.bloomkit.Funnel;
import io.bloomkit.internal.format.FilterOutput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.WrappingFunnel;
import io.bloomkit.internal.table.HeapTable;
import io.bloomkit.internal.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the standard and the counting filter share: one header and one table on the heap. */
public abstract class TableFilter<T> extends AbstractFilter<T> {
  /** Only its flag for old keys ever changes. */
  protected volatile Header header;

  protected TableFilter(Funnel<? super T> funnel, Header header) {
    super(funnel);
    this.header = header;
  }

  protected abstract HeapTable table();

  @Override
  protected boolean holdsOldKeys() {
    return header.holdsOldKeys();
  }

  @Override
  public double expectedFpp() {
    return table().fill().rate();
  }

  @Override
  public long approximateElementCount() {
    return table().fill().keys();
  }

  @Override
  public boolean isOverCapacity() {
    return table().fill().exceeds(header.expectedKeys(), header.fpp());
  }

  @Override
  public long sizeInBytes() {
    return header.bodyBytes();
  }

  @Override
  public long serializedSize() {
    return header.fileBytes();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    FilterOutput.write(out, header, new Table[] {table()}, () -> 0);
  }

  public void clear() {
    changeHeader(now -> now.afterClear(funnel));
    table().clear();
  }

  /** Says why the other filter cannot be merged with this one, or gives null. */
  protected final @Nullable String mismatch(Object other) {
    if (!(Objects.requireNonNull(other, "other") instanceof TableFilter<?> that)) {
      return "kind differs: " + other.getClass().getName() + " is not a filter on the heap";
    }
    String difference = header.difference(that.header);
    if (difference == null
        && FunnelIds.isUnnamed(header.funnelId())
        && !Lambdas.same(funnel, that.funnel)) {
      return "funnel differs: two unnamed funnels may hash differently. If they do not, give both"
          + " the same name with Funnels.named";
    }
    String ours = knownHashing();
    String theirs = that.knownHashing();
    if (difference == null && !ours.isEmpty() && !theirs.isEmpty() && !ours.equals(theirs)) {
      return "funnel differs: one name stands for %s and for %s"
          .formatted(FunnelIds.source(ours), FunnelIds.source(theirs));
    }
    return difference;
  }

  /** Empty for a file of 1.0.0 that was opened by its funnel's id alone, as the command does. */
  private String knownHashing() {
    if (funnel instanceof WrappingFunnel<?> wrapping) {
      return wrapping.idWithoutNames();
    }
    Header now = header;
    return now.holdsOldKeys() ? "" : now.hashing();
  }

  /** Runs a merge of the tables, and takes over the other filter's old keys. */
  protected final void merge(TableFilter<?> other, Runnable tables) {
    changeHeader(now -> now.afterMergeWith(other.header));
    tables.run();
    // The other filter may have taken in old keys meanwhile.
    changeHeader(now -> now.afterMergeWith(other.header));
  }

  protected final void changeHeader(UnaryOperator<Header> change) {
    synchronized (table()) {
      header = change.apply(header);
    }
  }

  protected final void checkCompatible(Object other) {
    String mismatch = mismatch(other);
    if (mismatch != null) {
      throw new IllegalArgumentException("Cannot merge the filters. Their " + mismatch + ".");
    }
  }

  @Override
  public String toString() {
    return header.summary();
  }
}
