package io.bloomkit.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.LongSupplier;

/** Operations on tables that together hold one set of keys, as a scalable filter's stages do. */
public final class Chain {
  private Chain() {}

  /** The keys in a chain whose earlier tables are all full. */
  public static long keys(Header header, long lastStageKeys) {
    long keys = lastStageKeys;
    for (Header.Part part : header.parts().subList(0, header.parts().size() - 1)) {
      keys += part.capacity();
    }
    return keys;
  }

  /** Writes a whole filter. The count is taken last, so it covers every key that was written. */
  public static void write(
      OutputStream out, Header header, Table[] tables, LongSupplier lastStageKeys)
      throws IOException {
    FilterOutput output = FilterOutput.start(out, header);
    for (Table table : tables) {
      table.writeTo(output);
    }
    if (header.growth() != null) {
      output.writeLong(lastStageKeys.getAsLong());
    }
    output.writeChecksum();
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
   * those not found, in their original order.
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
