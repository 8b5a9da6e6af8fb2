package io.bloomkit.cli.keys;

import io.bloomkit.cli.input.Ascii;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.Hashes;

/*
 * Making a String of each line costs more than all the rest of a build. So the usual line, which is
 * in normal form and has no space at either end, is hashed where it lies. Whatever is in doubt,
 * errors included, goes through the key type's parser and funnel, and a property test holds the two
 * ways equal.
 */

/** Gives each line the hash of its key. */
public final class LineHasher implements LineCoder {
  /** Any number with this many digits fits in a long. */
  private static final int SAFE_DIGITS = 18;

  private enum Shortcut {
    BYTES,
    LOWER_CASE,
    DIGEST,
    NUMBER,
    NONE
  }

  private final LineCoder general;
  private final Shortcut shortcut;
  private final byte[] lowered = new byte[256];

  public <T> LineHasher(KeyType<T> type) {
    general = new Parsing<>(type, type.funnel()::hash);
    shortcut =
        switch (type.funnel().id()) {
          case FunnelIds.TEXT, FunnelIds.BYTES, FunnelIds.STRING_PREFIX + "UTF-8" -> Shortcut.BYTES;
          case FunnelIds.CASELESS -> Shortcut.LOWER_CASE;
          case FunnelIds.HEX -> Shortcut.DIGEST;
          case FunnelIds.LONG -> Shortcut.NUMBER;
          default -> Shortcut.NONE;
        };
  }

  @Override
  public KeyType<?> type() {
    return general.type();
  }

  @Override
  public void add(KeyBatch batch, int start, int end, boolean plain) {
    byte[] bytes = batch.bytes();
    boolean usual =
        start < end
            && bytes[start] != ' '
            && bytes[end - 1] != ' '
            && (plain || (shortcut == Shortcut.BYTES && isComposedText(bytes, start, end)));
    if (!usual || !addInPlace(batch, start, end)) {
      general.add(batch, start, end, plain);
    }
  }

  /**
   * Whether there is only printable ASCII, U+00C0 to U+02FF and Cyrillic, which NFC leaves alone.
   */
  private static boolean isComposedText(byte[] utf8, int start, int end) {
    int i = start;
    while (i < end) {
      if (utf8[i] >= ' ') {
        i++;
      } else {
        int lead = utf8[i] & 0xff;
        boolean known = (lead >= 0xc3 && lead <= 0xcb) || lead == 0xd0 || lead == 0xd1;
        if (!known || i + 1 == end || (utf8[i + 1] & 0xc0) != 0x80) {
          return false;
        }
        i += 2;
      }
    }
    return true;
  }

  private boolean addInPlace(KeyBatch batch, int start, int end) {
    return switch (shortcut) {
      case BYTES -> {
        batch.add(Hashes.ofBytes(batch.bytes(), start, end - start), start, end);
        yield true;
      }
      case LOWER_CASE -> addLowered(batch, start, end - start, end);
      case DIGEST -> addDigest(batch, start, end);
      case NUMBER -> addNumber(batch, start, end);
      case NONE -> false;
    };
  }

  private boolean addLowered(KeyBatch batch, int start, int length, int end) {
    if (length > lowered.length) {
      return false;
    }
    byte[] bytes = batch.bytes();
    for (int i = 0; i < length; i += Long.BYTES) {
      Ascii.setWord(lowered, i, Ascii.toLowerCase(Ascii.word(bytes, start + i)));
    }
    batch.add(Hashes.ofBytes(lowered, 0, length), start, end);
    return true;
  }

  private boolean addDigest(KeyBatch batch, int start, int end) {
    byte[] bytes = batch.bytes();
    int colon = Math.min(end, Ascii.nextNonHex(bytes, start, end));
    boolean valid = colon == end || (bytes[colon] == ':' && number(bytes, colon + 1, end) >= 0);
    return valid && colon > start && addLowered(batch, start, colon - start, end);
  }

  private static boolean addNumber(KeyBatch batch, int start, int end) {
    long value = number(batch.bytes(), start, end);
    if (value >= 0) {
      batch.add(Hashes.ofLong(value), start, end);
    }
    return value >= 0;
  }

  /** Gives a negative value unless the bytes are the digits of a long. */
  private static long number(byte[] bytes, int start, int end) {
    // One digit more can overflow, but only into the sign bit.
    if (start == end || end - start > SAFE_DIGITS + 1) {
      return -1;
    }
    long value = 0;
    for (int i = start; i < end; i++) {
      int digit = bytes[i] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = 10 * value + digit;
    }
    return value;
  }
}
