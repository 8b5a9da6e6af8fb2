package io.bloomkit.interop;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.bloomkit.internal.format.FilterInput;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/*
 * The words lie in pages. Nothing vouches for the size in a foreign header, and a page can be
 * allocated once its data has arrived, with no growing array to copy.
 *
 * Words are read plainly after a fence, and a put has one winner, both as in core's BitTable.
 */

/** The bits of a foreign filter, which any number of threads can write. */
final class ProbeTable {
  /** Pages of 256 KiB are ordinary objects to G1 at every region size. */
  private static final int PAGE_SHIFT = 15;

  private static final int PAGE_WORDS = 1 << PAGE_SHIFT;
  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

  private final long[][] pages;
  private final int probeCount;
  private final Positions positions;

  private ProbeTable(ForeignHeader header, long[][] pages) {
    this.pages = pages;
    this.probeCount = header.probes();
    this.positions = new Positions(header.format(), header.words());
  }

  static ProbeTable read(FilterInput in, ForeignHeader header) throws IOException {
    String advice = "If its " + header.format().title + " header is not damaged, raise -Xmx.";
    return new ProbeTable(
        header,
        in.readOntoHeap(header.bodyBytes(), advice, input -> readPages(input, header.words())));
  }

  private static long[][] readPages(FilterInput in, int words) throws IOException {
    List<long[]> pages = new ArrayList<>();
    for (int left = words; left > 0; left -= PAGE_WORDS) {
      int count = Math.min(left, PAGE_WORDS);
      ByteBuffer bytes = in.readBytes(count * Long.BYTES).order(BIG_ENDIAN);
      long[] page = new long[count];
      bytes.asLongBuffer().get(page);
      pages.add(page);
    }
    return pages.toArray(long[][]::new);
  }

  ProbeTable copy(ForeignHeader header) {
    VarHandle.acquireFence();
    return new ProbeTable(header, Arrays.stream(pages).map(long[]::clone).toArray(long[][]::new));
  }

  void writeTo(OutputStream out) throws IOException {
    VarHandle.acquireFence();
    ByteBuffer buffer = ByteBuffer.allocate(pages[0].length * Long.BYTES);
    for (long[] page : pages) {
      buffer.asLongBuffer().put(page);
      out.write(buffer.array(), 0, page.length * Long.BYTES);
    }
  }

  boolean contains(long first, long step) {
    VarHandle.acquireFence();
    long probe = first;
    int left = probeCount;
    // Half the bits are set, so a branch on one is a coin toss. On three it is right 7 times in 8.
    for (; left >= 3; left -= 3, probe += 3 * step) {
      if ((bit(probe) & bit(probe + step) & bit(probe + 2 * step)) == 0) {
        return false;
      }
    }
    int all = 1;
    for (; left > 0; left--, probe += step) {
      all &= bit(probe);
    }
    return all != 0;
  }

  /** Returns true to at most one of the threads that put a key, and only if it was absent. */
  boolean put(long first, long step) {
    VarHandle.acquireFence();
    int decidingWord = -1;
    long decidingMask = 0;
    long probe = first;
    for (int left = probeCount; left > 0; left--, probe += step) {
      long position = positions.of(probe);
      int word = (int) (position >>> 6);
      long mask = 1L << position;
      if ((get(word) & mask) != 0) {
        continue;
      }
      if (decidingWord < 0 || word == decidingWord) {
        decidingWord = word;
        decidingMask |= mask;
      } else {
        setBits(word, mask);
      }
    }
    return decidingWord >= 0 && setBits(decidingWord, decidingMask);
  }

  long countBits() {
    VarHandle.acquireFence();
    long count = 0;
    for (long[] page : pages) {
      for (long word : page) {
        count += Long.bitCount(word);
      }
    }
    return count;
  }

  /**
   * Lists in {@code found} the keys that are present, and returns their number. It tests one probe
   * of all keys at a time and drops those that miss. No branch depends on a load, so many cache
   * misses are in flight at once.
   */
  int findAll(long[] firsts, long[] steps, int count, int[] found, int[] scratch) {
    VarHandle.acquireFence();
    for (int i = 0; i < count; i++) {
      found[i] = i;
    }
    int left = count;
    for (int round = 0; round < probeCount && left > 0; round++) {
      int tested = left;
      for (int i = 0; i < tested; i++) {
        scratch[i] = bit(firsts[found[i]] + round * steps[found[i]]);
      }
      left = 0;
      for (int i = 0; i < tested; i++) {
        found[left] = found[i];
        left += scratch[i];
      }
    }
    return left;
  }

  /** Returns the bit that a probe lands on: 0 or 1. */
  private int bit(long probe) {
    long position = positions.of(probe);
    return (int) (get((int) (position >>> 6)) >>> position) & 1;
  }

  private long get(int word) {
    return pages[word >>> PAGE_SHIFT][word & (PAGE_WORDS - 1)];
  }

  /** Returns whether this call changed the word. */
  private boolean setBits(int word, long mask) {
    long[] page = pages[word >>> PAGE_SHIFT];
    return (mask & ~(long) ELEMENT.getAndBitwiseOr(page, word & (PAGE_WORDS - 1), mask)) != 0;
  }
}
