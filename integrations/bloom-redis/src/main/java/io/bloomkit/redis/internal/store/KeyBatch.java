package io.bloomkit.redis.internal.store;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.redis.internal.wire.Call;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * One operation on some keys, of which each is sent to its shard until one has taken it. A single
 * call is a batch of one. Not thread-safe.
 */
public final class KeyBatch {
  public enum Operation {
    LOOK_UP,
    PUT,
    REMOVE
  }

  /** The keys of one pipeline: enough to hide the round trip. */
  public static final int CAPACITY = 8192;

  /** Keeps the wait of the server's other clients at about a millisecond. */
  private static final int SLOTS_PER_CALL = 1024;

  private final Operation operation;
  private final long[] hashes;
  private final boolean[] found;

  /** The indexes of the keys still to do, in the low halves. Sorting puts the shard above them. */
  private final long[] pending;

  private int pendingCount;
  private int tally;

  /** Takes the first {@code count} hashes. */
  public KeyBatch(Operation operation, long[] hashes, int count) {
    this.operation = operation;
    this.hashes = hashes;
    this.found = new boolean[operation == Operation.LOOK_UP ? count : 0];
    this.pending = new long[count];
    this.pendingCount = count;
    Arrays.setAll(pending, index -> index);
  }

  public static KeyBatch of(Operation operation, long hash) {
    return new KeyBatch(operation, new long[] {hash}, 1);
  }

  /** The number of keys so far for which the answer was true. */
  public int tally() {
    return tally;
  }

  /** Lists the indexes of the keys that a lookup found, and returns their number. */
  public int listFound(int[] indexes) {
    int count = 0;
    for (int i = 0; i < found.length; i++) {
      indexes[count] = i;
      count += found[i] ? 1 : 0;
    }
    return count;
  }

  /** Returns false if some keys are still to do, because their shards were missing. */
  public boolean runOn(Shards shards) {
    Pass pass = new Pass(shards);
    pass.run();
    return pendingCount == 0;
  }

  /** One attempt, on one generation. */
  private final class Pass {
    private final Shards shards;
    private final PairedLayout layout;
    private final long multiplier;
    private final boolean counters;

    Pass(Shards shards) {
      this.shards = shards;
      this.layout = shards.generation().layout();
      this.multiplier = shards.generation().header().multiplier(0);
      this.counters = shards.generation().header().cells() == Cells.COUNTERS;
    }

    void run() {
      for (int i = 0; i < pendingCount; i++) {
        pending[i] = ((long) layout.segment(spread(i)) << 32) | (int) pending[i];
      }
      Arrays.sort(pending, 0, pendingCount);
      List<Call> calls = new ArrayList<>();
      for (int from = 0, to; from < pendingCount; from = to) {
        to = endOfCall(from);
        calls.add(operation == Operation.LOOK_UP ? lookUp(from, to) : update(from, to));
      }
      int left = 0;
      int from = 0;
      Iterator<Object> replies = shards.transport().run(calls).iterator();
      for (Call call : calls) {
        int to = endOfCall(from);
        if (!take(call, replies.next(), from, to)) {
          System.arraycopy(pending, from, pending, left, to - from);
          left += to - from;
        }
        from = to;
      }
      pendingCount = left;
    }

    private long spread(int i) {
      return hashes[(int) pending[i]] * multiplier;
    }

    private int shard(int i) {
      return (int) (pending[i] >>> 32);
    }

    private int endOfCall(int from) {
      int limit = Math.min(pendingCount, from + SLOTS_PER_CALL / layout.slotsPerKey());
      int to = from + 1;
      while (to < limit && shard(to) == shard(from)) {
        to++;
      }
      return to;
    }

    /** Fetches whole words and tests them here, which needs no script and few arguments. */
    private Call lookUp(int from, int to) {
      Call call = shards.startRead(shard(from));
      for (int i = from; i < to; i++) {
        for (int probe = 0; probe < layout.probes(); probe++) {
          call.add(Shards.GET).add(Shards.WORD).add(bitOffset(spread(i), probe));
        }
      }
      return call;
    }

    private Call update(int from, int to) {
      String verb = operation == Operation.REMOVE ? "remove" : counters ? "increment" : "set";
      Call call = shards.script(verb, shard(from)).add(layout.slotsPerKey());
      int slotBits = counters ? 4 : 1;
      for (int i = from; i < to; i++) {
        for (int probe = 0; probe < layout.probes(); probe++) {
          // Redis counts bits from the high end of a word.
          long lowestSlot = bitOffset(spread(i), probe) + Long.SIZE - slotBits;
          for (long mask = layout.mask(spread(i), probe); mask != 0; mask &= mask - 1) {
            call.add(lowestSlot - Long.numberOfTrailingZeros(mask));
          }
        }
      }
      return call;
    }

    private long bitOffset(long spread, int probe) {
      return (long) shards.place(layout.word(spread, probe)) * Long.SIZE;
    }

    /** Returns false if the reply says that the shard was missing. */
    private boolean take(Call call, Object reply, int from, int to) {
      if (operation != Operation.LOOK_UP) {
        boolean applied = !Shards.MISSING.equals(reply);
        tally += applied ? ((Long) reply).intValue() : 0;
        return applied;
      }
      List<?> words = shards.wordsIn(call, reply);
      if (words == null) {
        return false;
      }
      for (int i = from, next = 0; i < to; i++) {
        long lacking = 0;
        for (int probe = 0; probe < layout.probes(); probe++) {
          long word = (Long) words.get(next++);
          lacking |= layout.mask(spread(i), probe) & ~(counters ? Cells.nonZero(word) : word);
        }
        found[(int) pending[i]] = lacking == 0;
        tally += lacking == 0 ? 1 : 0;
      }
      return true;
    }
  }
}
