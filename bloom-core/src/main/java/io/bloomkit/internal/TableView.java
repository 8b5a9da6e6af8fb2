package io.bloomkit.internal;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A read-only filter of any kind. */
public abstract class TableView<T> extends AbstractView<T> {
  private final Header header;
  private final Table[] tables;
  private final Table newest;
  private final long lastStageKeys;

  /** The table of the commonest view, a mapped file of one table, which skips the loop. */
  private final @Nullable BufferTable onlyBuffer;

  protected TableView(StoredTables stored) {
    super(stored.header().funnelId());
    this.header = stored.header();
    this.tables = stored.tables().toArray(new Table[0]);
    this.newest = tables[tables.length - 1];
    this.onlyBuffer = tables.length == 1 && newest instanceof BufferTable buffer ? buffer : null;
    this.lastStageKeys = stored.lastStageKeys();
  }

  @Override
  public boolean mightContainHash(long hash) {
    return onlyBuffer != null ? onlyBuffer.contains(hash) : inAnyTable(hash);
  }

  private boolean inAnyTable(long hash) {
    for (int i = tables.length - 1; i >= 0; i--) {
      if (contains(tables[i], hash)) {
        return true;
      }
    }
    return false;
  }

  /** Naming the final classes lets the JIT inline their reads whatever else is live. */
  private static boolean contains(Table table, long hash) {
    return table instanceof BufferTable buffer
        ? buffer.contains(hash)
        : ((FlagTable) table).contains(hash);
  }

  @Override
  protected int findAll(Batch batch, int count) {
    return tables.length == 1 ? newest.findAll(batch, count) : Chain.findAll(tables, batch, count);
  }

  public double expectedFpp() {
    return tables.length == 1 ? newest.fill().rate() : Chain.rate(tables);
  }

  public long approximateElementCount() {
    return header.growth() == null ? newest.fill().keys() : Chain.keys(header, lastStageKeys);
  }

  public boolean isOverCapacity() {
    return header.growth() == null && newest.fill().exceeds(header.expectedKeys());
  }

  public long sizeInBytes() {
    return header.bodyBytes();
  }

  public long serializedSize() {
    return header.fileBytes();
  }

  public void writeTo(OutputStream out) throws IOException {
    Chain.write(out, header, tables, () -> lastStageKeys);
  }
}
