package io.bloomkit.internal;

import com.esotericsoftware.kryo.DefaultSerializer;
import io.bloomkit.Funnel;
import io.bloomkit.internal.format.FilterOutput;
import io.bloomkit.internal.format.Header;
import io.bloomkit.internal.format.StoredTables;
import io.bloomkit.internal.table.Batch;
import io.bloomkit.internal.table.Batch.Operation;
import io.bloomkit.internal.table.BufferTable;
import io.bloomkit.internal.table.Chain;
import io.bloomkit.internal.table.Table;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A read-only filter of any variant: a mapped file, a wrapped buffer or a snapshot. */
// The serializer refuses this class, which Kryo would otherwise write field by field.
@DefaultSerializer(KryoSerializer.class)
public final class ReadOnlyFilter<T> extends AbstractView<T> {
  private final Header header;
  private final Table[] tables;
  private final Table newest;
  private final long lastStageKeys;

  /** The table of the commonest view, a mapped file of one table, which skips the loop. */
  private final @Nullable BufferTable onlyBuffer;

  public ReadOnlyFilter(Funnel<? super T> funnel, StoredTables stored) {
    super(funnel);
    this.header = stored.header();
    this.tables = stored.tables().toArray(new Table[0]);
    this.newest = tables[tables.length - 1];
    this.onlyBuffer =
        header.growth() == null && newest instanceof BufferTable buffer ? buffer : null;
    this.lastStageKeys = stored.lastStageKeys();
  }

  @Override
  protected boolean holds(long hash) {
    return onlyBuffer != null
        ? onlyBuffer.contains(hash)
        : Chain.contains(tables, header.firstLivePart(), hash);
  }

  @Override
  protected boolean holdsOldKeys() {
    return header.holdsOldKeys();
  }

  @Override
  protected int apply(Operation lookUp, Batch batch, int count) {
    return header.growth() == null
        ? newest.findAll(batch, count)
        : Chain.findAll(tables, header.firstLivePart(), batch, count);
  }

  @Override
  public double expectedFpp() {
    return header.growth() == null
        ? newest.fill().rate()
        : Chain.rate(tables, header.firstLivePart());
  }

  @Override
  public long approximateElementCount() {
    return header.growth() == null
        ? newest.fill().keys()
        : header.keysFrom(header.firstLivePart(), lastStageKeys);
  }

  @Override
  public boolean isOverCapacity() {
    return header.growth() == null && newest.fill().exceeds(header.expectedKeys(), header.fpp());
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
    FilterOutput.write(out, header, tables, () -> lastStageKeys);
  }

  @Override
  public String toString() {
    return "read-only " + header.summary();
  }
}
