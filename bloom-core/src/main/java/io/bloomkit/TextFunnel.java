package io.bloomkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.Hashes;
import io.bloomkit.internal.hash.Spaces;
import io.bloomkit.internal.hash.StringHashes;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.Locale;

/** The funnels that bring text to a normal form, and hash its UTF-8 bytes. */
enum TextFunnel implements Funnel<CharSequence> {
  TEXT(FunnelIds.TEXT),
  CASELESS(FunnelIds.CASELESS),
  HEX(FunnelIds.HEX);

  /** What each char met so far folds to, if to one char, or 0. Racing threads write the same. */
  private static final char[] FOLDED = new char[Character.MAX_VALUE + 1];

  private final String id;

  TextFunnel(String id) {
    this.id = id;
  }

  @Override
  public void funnel(CharSequence key, PrimitiveSink into) {
    into.putBytes(normalBytes(key));
  }

  @Override
  public long hash(CharSequence key) {
    return this == TEXT
        ? StringHashes.of(Spaces.strip(key.toString()), text -> TEXT.normalBytes(text))
        : Hashes.ofBytes(normalBytes(key));
  }

  @Override
  public String id() {
    return id;
  }

  private byte[] normalBytes(CharSequence key) {
    String text = Spaces.strip(key.toString());
    byte[] bytes = text.getBytes(UTF_8);
    if (this == HEX) {
      checkHex(bytes);
    } else if (bytes.length != text.length()) {
      // ASCII, the usual case, is in normal form already.
      String folded = this == CASELESS ? foldCase(text) : text;
      return Normalizer.normalize(folded, Normalizer.Form.NFC).getBytes(UTF_8);
    }
    if (this != TEXT) {
      for (int i = 0; i < bytes.length; i++) {
        // Sets the case bit of 'A' to 'Z' without a branch, which mixed case would mispredict.
        bytes[i] |= (byte) (((('A' - 1 - bytes[i]) & (bytes[i] - 'Z' - 1)) >> 31) & 0x20);
      }
    }
    return bytes;
  }

  private static void checkHex(byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      if (!HexFormat.isHexDigit(bytes[i])) {
        // The key stays out of the message: it may be a password that was not hashed.
        throw new IllegalArgumentException(
            "character " + (i + 1) + " of the key is not a hexadecimal digit");
      }
    }
  }

  /** One code point at a time, so that a final sigma is like any other. */
  private static String foldCase(String text) {
    String decomposed = Normalizer.normalize(text, Normalizer.Form.NFD);
    StringBuilder folded = new StringBuilder(decomposed.length());
    for (int i = 0; i < decomposed.length(); ) {
      int c = decomposed.codePointAt(i);
      i += Character.charCount(c);
      char known = c < FOLDED.length ? FOLDED[c] : 0;
      if (known != 0) {
        folded.append(known);
      } else if (appendFolded(folded, c) == 1 && c < FOLDED.length) {
        FOLDED[c] = folded.charAt(folded.length() - 1);
      }
    }
    return folded.toString();
  }

  /**
   * Lower, upper, lower: the first step joins capital sharp s to the small, the second to "SS".
   * Returns the number of chars appended.
   */
  private static int appendFolded(StringBuilder folded, int codePoint) {
    int start = folded.length();
    String upper = Character.toString(Character.toLowerCase(codePoint)).toUpperCase(Locale.ROOT);
    upper.codePoints().forEachOrdered(c -> folded.appendCodePoint(Character.toLowerCase(c)));
    return folded.length() - start;
  }
}
