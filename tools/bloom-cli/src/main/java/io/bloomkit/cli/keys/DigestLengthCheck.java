package io.bloomkit.cli.keys;

import io.bloomkit.cli.input.Ascii;
import io.bloomkit.cli.input.BadLine;
import java.util.HexFormat;

/**
 * Refuses a digest whose length differs from the first one's: it is cut short or of another
 * algorithm, so no lookup would find it. Short hexadecimal numbers may vary in length.
 */
final class DigestLengthCheck implements LineCoder {
  /** The length of MD5, the shortest digest in use. */
  private static final int LEAST_DIGEST_DIGITS = 32;

  private final LineCoder hex;
  private int firstDigits;

  DigestLengthCheck(LineCoder hex) {
    this.hex = hex;
  }

  @Override
  public KeyType<?> type() {
    return hex.type();
  }

  @Override
  public void add(KeyBatch batch, int start, int end, boolean plain) {
    int before = batch.size();
    hex.add(batch, start, end, plain);
    if (batch.size() == before) {
      return;
    }
    int digits = digits(batch.bytes(), start, end);
    if (firstDigits == 0) {
      firstDigits = digits;
    } else if (digits != firstDigits && Math.max(digits, firstDigits) >= LEAST_DIGEST_DIGITS) {
      batch.removeLast();
      throw new BadLine(
          "has %s hexadecimal digits, but the first digest has %s. Keep one algorithm in a list"
              .formatted(digits, firstDigits));
    }
  }

  /** The line is a valid key, so only white space comes before its digits. */
  private static int digits(byte[] bytes, int start, int end) {
    int first = start;
    while (!HexFormat.isHexDigit(bytes[first])) {
      first++;
    }
    return Math.min(end, Ascii.nextNonHex(bytes, first, end)) - first;
  }
}
