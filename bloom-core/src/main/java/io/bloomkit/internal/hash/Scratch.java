package io.bloomkit.internal.hash;

import com.dynatrace.hash4j.hashing.HashStream64;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The working memory for hashing one string, and a sink for its UTF-8 bytes. An array for each key
 * is quick to make, but the stream of them pushes the filter out of the processor's cache.
 *
 * <p>All threads share a few of these. A thread-local would cost memory in every virtual thread.
 */
final class Scratch implements IntConsumer, AutoCloseable {
  static final int BYTES = 1024;

  private static final int SLOTS =
      Integer.highestOneBit(8 * Runtime.getRuntime().availableProcessors());

  /** Keeps the flags of different slots on different cache lines. */
  private static final int FLAG_STRIDE = 32;

  private static final AtomicIntegerArray TAKEN = new AtomicIntegerArray((SLOTS + 1) * FLAG_STRIDE);

  /** A slot is read and written only by the thread that has set its flag. */
  private static final @Nullable Scratch[] POOL = new Scratch[SLOTS];

  /** The index of the flag that nobody takes, for a scratch made when all slots were in use. */
  private static final int UNPOOLED = 0;

  /** The spare bytes let the last code point or block of words overrun. */
  final byte[] bytes = new byte[BYTES + 32];

  private final int flag;
  private int length;
  private boolean streaming;
  private @Nullable HashStream64 stream;
  private @Nullable NormalText normalText;

  private Scratch(int flag) {
    this.flag = flag;
  }

  static Scratch borrow() {
    int first = (int) Thread.currentThread().getId();
    for (int i = 0; i < SLOTS; i++) {
      int slot = (first + i) & (SLOTS - 1);
      int flag = (slot + 1) * FLAG_STRIDE;
      if (TAKEN.compareAndSet(flag, 0, 1)) {
        Scratch pooled = POOL[slot];
        if (pooled == null) {
          pooled = new Scratch(flag);
          POOL[slot] = pooled;
        }
        return pooled;
      }
    }
    return new Scratch(UNPOOLED);
  }

  @Override
  public void close() {
    TAKEN.setRelease(flag, 0);
  }

  NormalText normalText() {
    if (normalText == null) {
      normalText = new NormalText();
    }
    return normalText;
  }

  /** Starts a new string. */
  void reset() {
    length = 0;
    streaming = false;
  }

  /** Adds a code point as UTF-8. A lone surrogate becomes '?', as in {@code String.getBytes}. */
  @Override
  public void accept(int codePoint) {
    if (length >= BYTES) {
      putBuffer(length);
    }
    byte[] to = bytes;
    int at = length;
    if (codePoint < 0x80) {
      to[at++] = (byte) codePoint;
    } else if (codePoint < 0x800) {
      to[at++] = (byte) (0xc0 | codePoint >> 6);
      to[at++] = continuation(codePoint);
    } else if (codePoint > 0xffff) {
      to[at++] = (byte) (0xf0 | codePoint >> 18);
      to[at++] = continuation(codePoint >> 12);
      to[at++] = continuation(codePoint >> 6);
      to[at++] = continuation(codePoint);
    } else if (Character.isSurrogate((char) codePoint)) {
      to[at++] = '?';
    } else {
      to[at++] = (byte) (0xe0 | codePoint >> 12);
      to[at++] = continuation(codePoint >> 6);
      to[at++] = continuation(codePoint);
    }
    length = at;
  }

  private static byte continuation(int bits) {
    return (byte) (0x80 | (bits & 0x3f));
  }

  /** Adds the first {@code count} of {@link #bytes}, which are then free to be overwritten. */
  void putBuffer(int count) {
    if (stream == null) {
      stream = Hashes.XXH3.hashStream();
    }
    if (!streaming) {
      stream.reset();
      streaming = true;
    }
    stream.putBytes(bytes, 0, count);
    length = 0;
  }

  /** Returns the hash of all that was added. */
  long hash() {
    return hash(length);
  }

  /** As {@link #hash()}, where the caller has written the last {@code count} bytes itself. */
  long hash(int count) {
    return streaming
        ? Objects.requireNonNull(stream).putBytes(bytes, 0, count).getAsLong()
        : Hashes.ofBytes(bytes, 0, count);
  }
}
