package io.bloomkit.internal.table;

/** Operations on tables that together hold one set of keys, as a scalable filter's stages do. */
public final class Chain {
  private Chain() {}

  /** Asks the tables from index {@code from} on, the newest first. */
  public static boolean contains(Table[] tables, int from, long hash) {
    for (int i = tables.length - 1; i >= from; i--) {
      if (tables[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  /** The rate of the tables from index {@code from} on, which place keys independently. */
  public static double rate(Table[] tables, int from) {
    double logAllMiss = 0;
    for (int i = from; i < tables.length; i++) {
      logAllMiss += Math.log1p(-tables[i].fill().rate());
    }
    return Math.abs(Math.expm1(logAllMiss));
  }

  /**
   * As {@link Table#findAll}, over the tables from index {@code from} on, and in no particular
   * order. The others stay in the batch, as {@link #dropFound} leaves them.
   */
  public static int findAll(Table[] tables, int from, Batch batch, int count) {
    begin(batch, count);
    return listDropped(batch, count, dropFound(tables, from, batch, count, count));
  }

  /** Starts a search through several chains. {@code batch.pending} then has each hash's index. */
  public static void begin(Batch batch, int count) {
    for (int i = 0; i < count; i++) {
      batch.pending[i] = i;
    }
  }

  /**
   * Drops from the batch the hashes that the tables contain, and returns how many are left. The
   * newest table goes first, since it is the largest.
   *
   * @param count the hashes with which the search began
   * @param left those of them that are still in the batch
   */
  public static int dropFound(Table[] tables, int from, Batch batch, int count, int left) {
    int[] pending = batch.pending;
    for (int t = tables.length - 1; t >= from && left > 0; t--) {
      int found = tables[t].findAll(batch, left);
      if (found > 0) {
        for (int i = 0; i < found; i++) {
          batch.answered[count - left + i] = pending[batch.found[i]];
          pending[batch.found[i]] = -1;
        }
        dropAnswered(batch, batch.found[0], left);
        left -= found;
      }
    }
    return left;
  }

  /** Ends a search: lists the dropped hashes in {@code batch.found}, and returns their number. */
  public static int listDropped(Batch batch, int count, int left) {
    System.arraycopy(batch.answered, 0, batch.found, 0, count - left);
    return count - left;
  }

  /**
   * Ends a search: lists the hashes that are left in {@code batch.found}, and returns their number.
   */
  public static int listLeft(Batch batch, int left) {
    System.arraycopy(batch.pending, 0, batch.found, 0, left);
    return left;
  }

  /** Keeps only the first {@code count} hashes that {@code batch.found} lists, in rising order. */
  public static void keepFound(Batch batch, int count) {
    for (int i = 0; i < count; i++) {
      batch.hashes[i] = batch.hashes[batch.found[i]];
      batch.pending[i] = batch.pending[batch.found[i]];
    }
  }

  private static void dropAnswered(Batch batch, int from, int to) {
    int kept = from;
    for (int i = from; i < to; i++) {
      int index = batch.pending[i];
      batch.pending[kept] = index;
      batch.hashes[kept] = batch.hashes[i];
      kept += ~index >>> 31;
    }
  }
}
