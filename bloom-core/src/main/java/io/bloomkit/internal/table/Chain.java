package io.bloomkit.internal.table;

/** Operations on tables that together hold one set of keys, as a scalable filter's stages do. */
public final class Chain {
  private Chain() {}

  /** Asks the tables from {@code from} up to but not including {@code to}, the newest first. */
  public static boolean contains(Table[] tables, int from, int to, long hash) {
    for (int i = to - 1; i >= from; i--) {
      // Naming the usual final class lets the JIT inline its reads, whatever other tables are live.
      if (tables[i] instanceof BitTable bits ? bits.contains(hash) : tables[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  /** The rate of the whole chain, whose tables place keys independently. */
  public static double rate(Table[] tables) {
    double logAllMiss = 0;
    for (Table table : tables) {
      logAllMiss += Math.log1p(-table.fill().rate());
    }
    return Math.abs(Math.expm1(logAllMiss));
  }

  /**
   * As {@link Table#findAll}, over all tables and in no particular order. The newest goes first,
   * since it is the largest. Afterwards the first {@code count - found} hashes of the batch are
   * those not found, in their original order, and {@code batch.pending} has their indexes.
   */
  public static int findAll(Table[] tables, Batch batch, int count) {
    int[] pending = batch.pending;
    for (int i = 0; i < count; i++) {
      pending[i] = i;
    }
    int answered = 0;
    for (int t = tables.length - 1; t >= 0 && answered < count; t--) {
      int left = count - answered;
      int found = tables[t].findAll(batch, left);
      if (found > 0) {
        for (int i = 0; i < found; i++) {
          batch.answered[answered++] = pending[batch.found[i]];
          pending[batch.found[i]] = -1;
        }
        dropAnswered(batch, batch.found[0], left);
      }
    }
    System.arraycopy(batch.answered, 0, batch.found, 0, answered);
    return answered;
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
