package io.bloomkit.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the standard and the counting filter share: one header and one table on the heap. */
public abstract class TableFilter<T> extends AbstractFilter<T> {
  protected final Header header;

  protected TableFilter(Header header) {
    super(header.funnelId());
    this.header = header;
  }

  protected abstract HeapTable table();

  protected abstract Object funnel();

  @Override
  protected int findAll(Batch batch, int count) {
    return table().findAll(batch, count);
  }

  public double expectedFpp() {
    return table().fill().rate();
  }

  public long approximateElementCount() {
    return table().fill().keys();
  }

  public boolean isOverCapacity() {
    return table().fill().exceeds(header.expectedKeys());
  }

  public long sizeInBytes() {
    return header.bodyBytes();
  }

  public long serializedSize() {
    return header.fileBytes();
  }

  public void writeTo(OutputStream out) throws IOException {
    Chain.write(out, header, new Table[] {table()}, () -> 0);
  }

  public void clear() {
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
        && !funnel().equals(that.funnel())) {
      return "funnel differs: two unnamed funnels may hash differently. If they do not, give both"
          + " the same name with Funnels.named";
    }
    return difference;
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
