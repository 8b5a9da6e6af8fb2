package io.bloomkit.counting;

/**
 * Where a {@link CacheGuard} keeps its counting filter: in this JVM, or on a server that several
 * share. Applications pass one along and need not call it. Keys arrive as their funnel's hashes.
 *
 * <p>An implementation is thread-safe, and never answers {@link Answer#ABSENT} for a row that
 * exists.
 */
public interface KeyMirror {
  /** The outcome of a lookup. */
  enum Answer {
    /** The row does not exist. */
    ABSENT,
    /** The row may exist. */
    MAYBE,
    /** There is no complete filter to ask. */
    NOT_READY
  }

  /** An insert or a delete in flight. */
  interface Write {
    /**
     * Is called once, when the store's call has ended.
     *
     * @param confirmed true if the insert returned normally, or the delete reported a deleted row.
     *     An insert that is not confirmed may have committed, or may yet do so.
     */
    void finish(boolean confirmed);
  }

  /** A replacement filter that a scan is filling. */
  interface Rebuild extends AutoCloseable {
    /** Counts one scanned row. */
    void add(long hash);

    /** Makes the new filter the one that answers, atomically. */
    void commit();

    /** Ends the rebuild, and discards the new filter unless it was committed. */
    @Override
    void close();
  }

  /** Asks the filter that is serving. */
  Answer lookUp(long hash);

  /**
   * Counts a key in the serving filter, and in every filter whose rebuild overlaps the insert.
   * Throws if it cannot, and the insert is then not run.
   */
  Write beginInsert(long hash);

  /**
   * Notes which filter is serving. Once confirmed, the key is removed from that filter, and only if
   * it is still serving: no other is sure to have counted the row.
   */
  Write beginDelete(long hash);

  /**
   * Starts a filter that counts every insert in flight or begun from now on.
   *
   * @throws IllegalStateException if another rebuild is running
   */
  Rebuild beginRebuild(long expectedKeys);

  /** Returns the capacity of the serving filter, or the configured one if there is none. */
  long expectedKeys();

  /** Returns whether there is no filter yet, or the serving one is fuller than its capacity. */
  boolean needsRebuild();
}
