package io.bloomkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.internal.hash.ColumnText;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.HashingSink;
import io.bloomkit.internal.hash.Spaces;
import io.bloomkit.internal.hash.StringHashes;
import java.util.HexFormat;

/**
 * The funnels that bring text to a normal form, and hash its UTF-8 bytes. The names of this class
 * and its constants are in serialized filters, so they must stay.
 */
enum TextFunnel implements Funnel<CharSequence> {
  TEXT(FunnelIds.TEXT),
  CASELESS(FunnelIds.CASELESS),
  HEX(FunnelIds.HEX),
  COLUMN(FunnelIds.COLUMN);

  private final String id;

  TextFunnel(String id) {
    this.id = id;
  }

  @Override
  public void funnel(CharSequence key, PrimitiveSink into) {
    String text = checked(key);
    if (!(into instanceof HashingSink sink)) {
      String normal =
          this == COLUMN ? ColumnText.reduced(text) : StringHashes.normalText(text, this != TEXT);
      into.putBytes(normal.getBytes(UTF_8));
    } else if (this == COLUMN) {
      sink.putLong(ColumnText.hash(text));
    } else {
      sink.putText(text, this != TEXT);
    }
  }

  @Override
  public long hash(CharSequence key) {
    String text = checked(key);
    return this == COLUMN ? ColumnText.hash(text) : StringHashes.ofText(text, this != TEXT);
  }

  @Override
  public String id() {
    return id;
  }

  private String checked(CharSequence key) {
    String text = key.toString();
    if (this == HEX) {
      checkHex(Spaces.strip(text));
    }
    return text;
  }

  private static void checkHex(String digits) {
    for (int i = 0; i < digits.length(); i++) {
      if (!HexFormat.isHexDigit(digits.charAt(i))) {
        // The key stays out of the message: it may be a password that was not hashed.
        throw new IllegalArgumentException(
            "character " + (i + 1) + " of the key is not a hexadecimal digit");
      }
    }
  }
}
