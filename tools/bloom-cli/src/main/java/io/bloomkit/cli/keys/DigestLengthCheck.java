package io.bloomkit.cli.keys;

import io.bloomkit.cli.input.BadLine;
import io.bloomkit.cli.input.Utf8;
import io.bloomkit.internal.hash.Spaces;

/**
 * Refuses a digest that is cut short, or whose length differs from the first one's, since no lookup
 * would find it. Short hexadecimal numbers may vary in length.
 */
final class DigestLengthCheck {
  /** The length of MD5, the shortest digest in use. */
  private static final int LEAST_DIGEST_DIGITS = 32;

  /** Pwned Passwords moves this many digits of each SHA-1 or NTLM digest into the file's name. */
  private static final int PREFIX_DIGITS = 5;

  private int firstDigits;

  /** Takes a valid key, so only white space comes before its digits. */
  void check(String cell, boolean refuseCut) {
    String text = Spaces.strip(Utf8.decode(cell));
    int colon = text.indexOf(':');
    int digits = colon < 0 ? text.length() : colon;
    firstDigits = firstDigits == 0 ? digits : firstDigits;
    if (digits != firstDigits && Math.max(digits, firstDigits) >= LEAST_DIGEST_DIGITS) {
      throw new BadLine(
          "has %s hexadecimal digits, but the first digest has %s. Keep one algorithm in a list"
              .formatted(digits, firstDigits));
    } else if (refuseCut
        && (digits + PREFIX_DIGITS == 40 || (digits + PREFIX_DIGITS == 32 && colon >= 0))) {
      throw new BadLine.Unskippable(
          ("has %s digits, so its digest is cut: the first five are in the file's name."
                  + " Run awk '{print substr(FILENAME, 1, 5) $0}' *.txt in that folder to put them back")
              .formatted(digits));
    }
  }
}
