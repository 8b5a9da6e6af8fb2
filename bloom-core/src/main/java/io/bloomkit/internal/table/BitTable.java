package io.bloomkit.internal.table;

import io.bloomkit.internal.layout.Cells;
import io.bloomkit.internal.layout.Layout;
import io.bloomkit.internal.layout.PairedLayout;
import java.lang.invoke.VarHandle;

/*
 * One winner without a lock: a put picks one word that it saw lacking bits, writes it after all
 * the others, and wins only if that write changes it. The winning write therefore completes the
 * key, and after it no write of that key can change anything.
 */

/** A table of bits that any number of threads can write. */
public final class BitTable extends HeapTable {
  public BitTable(Layout layout, long multiplier) {
    this(layout, multiplier, newArray(layout.words()));
  }

  public BitTable(Layout layout, long multiplier, long[] array) {
    super(Cells.BITS, layout, multiplier, array);
  }

  @Override
  protected long lacking(int word, long mask) {
    return mask & ~get(word);
  }

  @Override
  protected void findLacking(PairedLayout paired, int line, long[] hashes, long[] out, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = lackingInLine(paired, hashes[i] * multiplier, line);
    }
  }

  /** Returns true to at most one of the threads that put a hash, and only if it was absent. */
  public boolean put(long hash) {
    VarHandle.acquireFence();
    long spread = hash * multiplier;
    if (layout instanceof PairedLayout paired) {
      return paired.lines() == 1 ? putLine(paired, spread, 0) : putLines(paired, spread);
    }
    return putProbes(spread);
  }

  private boolean putLine(PairedLayout paired, long spread, int line) {
    int first = paired.firstWord(spread, line);
    long choice = PairedLayout.choice(spread, line);
    int second = PairedLayout.secondWord(first, choice);
    long firstMask = paired.firstMask(choice);
    long secondMask = paired.secondMask(choice, line);
    long firstSeen = get(first);
    long secondSeen = get(second);
    if (!paired.isPair(line) || (secondMask & ~secondSeen) == 0) {
      return setBits(first, firstMask);
    }
    // Writing bits that are there already is cheaper than a branch that guesses wrong.
    if (!compareAndSet(first, firstSeen, firstSeen | firstMask)) {
      setBits(first, firstMask);
    }
    return compareAndSet(second, secondSeen, secondSeen | secondMask)
        || setBits(second, secondMask);
  }

  private boolean putLines(PairedLayout paired, long spread) {
    if (lackingInLine(paired, spread, 0) == 0) {
      return firstLackingLine(paired, spread, 1) < paired.lines() && putProbes(spread);
    }
    // Outside the loop, the line is a constant, and half the arithmetic folds away.
    putLine(paired, spread, 1);
    for (int line = 2; line < paired.lines(); line++) {
      putLine(paired, spread, line);
    }
    return putLine(paired, spread, 0);
  }

  private boolean putProbes(long spread) {
    int deciding = firstLackingProbe(spread);
    if (deciding == layout.probes()) {
      return false;
    }
    int decidingWord = layout.word(spread, deciding);
    long decidingMask = layout.mask(spread, deciding);
    for (int probe = deciding + 1; probe < layout.probes(); probe++) {
      int word = layout.word(spread, probe);
      // Classic probes may coincide, and an early write would take the decision away.
      if (word == decidingWord) {
        decidingMask |= layout.mask(spread, probe);
      } else {
        setBits(word, layout.mask(spread, probe));
      }
    }
    return setBits(decidingWord, decidingMask);
  }

  /** Puts the first {@code count} hashes. */
  public void putAll(Batch batch, int count) {
    VarHandle.acquireFence();
    long[] hashes = batch.hashes;
    if (!(layout instanceof PairedLayout paired)) {
      for (int i = 0; i < count; i++) {
        put(hashes[i]);
      }
    } else if (Draft.suits(paired, batch.total)) {
      batch.draft.putAll(this, paired, hashes, count);
    } else {
      prefetch(batch, count);
      for (int line = 0; line < paired.lines(); line++) {
        putLineOfAll(paired, line, hashes, count);
      }
    }
  }

  private void putLineOfAll(PairedLayout paired, int line, long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      putLine(paired, hashes[i] * multiplier, line);
    }
  }

  /** Returns whether this call changed the word. */
  boolean setBits(int word, long mask) {
    while (true) {
      long seen = get(word);
      if ((mask & ~seen) == 0) {
        return false;
      }
      if (compareAndSet(word, seen, seen | mask)) {
        return true;
      }
    }
  }

  public void unite(BitTable other) {
    VarHandle.acquireFence();
    for (int word = 0; word < storedWords(); word++) {
      setBits(word, other.get(word));
    }
  }

  public void intersect(BitTable other) {
    for (int word = 0; word < storedWords(); word++) {
      long seen;
      long kept;
      do {
        seen = get(word);
        // Read second: a key put into the other table and then into this one must survive.
        VarHandle.acquireFence();
        kept = seen & other.get(word);
      } while (kept != seen && !compareAndSet(word, seen, kept));
    }
  }

  public BitTable copy() {
    return new BitTable(layout, multiplier, copyOfArray());
  }
}
