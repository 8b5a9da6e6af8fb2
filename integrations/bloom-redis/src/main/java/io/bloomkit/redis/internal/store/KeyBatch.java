package io.bloomkit.redis.internal.store;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.PairedLayout;
import io.bloomkit.redis.internal.wire.Call;
import io.bloomkit.redis.internal.wire.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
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

  /** Whether all keys are done, and if not, the gravest reason. The last is the gravest. */
  enum Outcome {
    DONE,
    /** Their server's term has changed, so the shards were judged by the wrong one. */
    SEND_AGAIN,
    /** A build is under way, and puts must go into {@link Journals} too. */
    NEEDS_JOURNAL,
    /** A build is about to commit, and puts must wait. */
    SEALED,
    MISSING
  }

  /** The keys of one pipeline: enough to hide the round trip. */
  public static final int CAPACITY = 8192;

  /** Keeps the wait of the server's other clients at about a millisecond. */
  private static final int SLOTS_PER_CALL = 1024;

  private static final byte[] NO_HASHES = {};

  private final Operation operation;
  private final long[] hashes;
  private final boolean[] answers;

  /** The indexes of the keys still to do, in the low halves. Sorting puts the shard above them. */
  private final long[] pending;

  private int pendingCount;
  private int tally;

  /** Takes the first {@code count} hashes. */
  public KeyBatch(Operation operation, long[] hashes, int count) {
    this.operation = operation;
    this.hashes = hashes;
    this.answers = new boolean[count];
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

  /** Lists the indexes of the keys for which the answer was true, and returns their number. */
  public int listTrue(int[] indexes) {
    int count = 0;
    for (int i = 0; i < answers.length; i++) {
      indexes[count] = i;
      count += answers[i] ? 1 : 0;
    }
    return count;
  }

  /** For shards that have no journals. Returns false if some were missing. */
  public boolean sendTo(Shards shards) {
    return sendTo(shards, false) == Outcome.DONE;
  }

  Outcome sendTo(Shards shards, boolean withJournals) {
    Outcome outcome;
    do {
      outcome = new Attempt(shards, withJournals && operation == Operation.PUT).send();
    } while (outcome == Outcome.SEND_AGAIN);
    return outcome;
  }

  /** One pipeline to one generation. Its methods take positions in {@code pending}. */
  private final class Attempt {
    private final Shards shards;
    private final boolean withJournals;
    private final boolean severalShards;
    private final PairedLayout layout;
    private final long multiplier;
    private final boolean counters;
    private Outcome outcome = Outcome.DONE;
    private int left;

    Attempt(Shards shards, boolean withJournals) {
      this.shards = shards;
      this.withJournals = withJournals;
      // Starting a script costs more than a put, and a large filter has a shard for nearly each
      // key.
      this.severalShards =
          operation != Operation.LOOK_UP
              && !withJournals
              && shards.transport().allowsSeveralShards();
      this.layout = shards.generation().layout();
      this.multiplier = shards.generation().header().multiplier(0);
      this.counters = shards.generation().header().cells() == Cells.COUNTERS;
    }

    Outcome send() {
      for (int i = 0; i < pendingCount; i++) {
        pending[i] = ((long) layout.segment(spread(i)) << 32) | (int) pending[i];
      }
      // Equal keys stay in order, so the first of them is the one that wins.
      Arrays.sort(pending, 0, pendingCount);
      List<Call> calls = new ArrayList<>();
      for (int from = 0, to; from < pendingCount; from = to) {
        to = endOfCall(from);
        calls.add(operation == Operation.LOOK_UP ? lookUp(from, to) : update(from, to));
      }
      shards.transport().send(calls);
      int from = 0;
      for (Call call : calls) {
        int to = endOfCall(from);
        if (operation == Operation.LOOK_UP) {
          readLookUp(call, from, to);
        } else {
          readUpdate(call, from, to);
        }
        from = to;
      }
      pendingCount = left;
      return outcome;
    }

    private long spread(int i) {
      return hashes[(int) pending[i]] * multiplier;
    }

    private int shard(int i) {
      return (int) (pending[i] >>> 32);
    }

    private int endOfCall(int from) {
      int limit = Math.min(pendingCount, from + SLOTS_PER_CALL / layout.slotsPerKey());
      return severalShards ? limit : endOfShard(from, limit);
    }

    private int endOfShard(int from, int limit) {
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
      List<byte[]> keys = new ArrayList<>();
      for (int i = from; i < to; i = endOfShard(i, to)) {
        keys.add(shards.key(shard(i)));
      }
      if (withJournals) {
        keys.add(shards.name().journalKey(shard(from)));
      }
      String verb = operation == Operation.REMOVE ? "remove" : counters ? "increment" : "set";
      long generation = shards.generation().id();
      Call call =
          Shards.script(
              Script.UPDATE, verb, generation, shards.takesAnyStamp(), keys.toArray(new byte[0][]));
      call.add(layout.slotsPerKey()).add(withJournals ? journalEntry(from, to) : NO_HASHES);
      for (int i = from; i < to; ) {
        int end = endOfShard(i, to);
        call.add(end - i);
        while (i < end) {
          addSlots(call, spread(i++));
        }
      }
      return call;
    }

    private byte[] journalEntry(int from, int to) {
      ByteBuffer entry = ByteBuffer.allocate((to - from) * Long.BYTES);
      for (int i = from; i < to; i++) {
        entry.putLong(hashes[(int) pending[i]]);
      }
      return entry.array();
    }

    private void addSlots(Call call, long spread) {
      for (int probe = 0; probe < layout.probes(); probe++) {
        // Redis counts bits from the high end of a word.
        long lowestSlot = bitOffset(spread, probe) + Long.SIZE - (counters ? 4 : 1);
        for (long mask = layout.mask(spread, probe); mask != 0; mask &= mask - 1) {
          call.add(lowestSlot - Long.numberOfTrailingZeros(mask));
        }
      }
    }

    private long bitOffset(long spread, int probe) {
      return (long) shards.place(layout.word(spread, probe)) * Long.SIZE;
    }

    private void readLookUp(Call call, int from, int to) {
      List<?> words = shards.wordsIn(call);
      for (int i = from, next = 0; i < to; i++) {
        if (words == null) {
          keep(i, Outcome.MISSING);
          continue;
        }
        long lacking = 0;
        for (int probe = 0; probe < layout.probes(); probe++) {
          long word = (Long) words.get(next++);
          lacking |= layout.mask(spread(i), probe) & ~(counters ? Cells.nonZero(word) : word);
        }
        answer(i, lacking == 0);
      }
    }

    private void readUpdate(Call call, int from, int to) {
      byte[] codes = (byte[]) call.reply();
      boolean sameTerm = call.termAfter() == call.termBefore();
      for (int i = from; i < to; i++) {
        switch (codes[i - from]) {
          case 'm' -> keep(i, sameTerm ? Outcome.MISSING : Outcome.SEND_AGAIN);
          case 'j' -> keep(i, Outcome.NEEDS_JOURNAL);
          case 's' -> keep(i, Outcome.SEALED);
          default -> {
            if (!shards.takesAnyStamp() && !call.termAfter().continues(call.termBefore())) {
              throw Losses.mayLackWrites(shards.name());
            }
            answer(i, codes[i - from] == '1');
          }
        }
      }
    }

    private void answer(int i, boolean answer) {
      answers[(int) pending[i]] = answer;
      tally += answer ? 1 : 0;
    }

    private void keep(int i, Outcome reason) {
      pending[left++] = pending[i];
      outcome = reason.compareTo(outcome) > 0 ? reason : outcome;
    }
  }
}
