package io.bloomkit;

import static io.bloomkit.Funnels.byteArrayFunnel;
import static io.bloomkit.Funnels.caselessFunnel;
import static io.bloomkit.Funnels.hexFunnel;
import static io.bloomkit.Funnels.stringFunnel;
import static io.bloomkit.Funnels.textFunnel;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.bloomkit.testing.Stored;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FunnelsTest {
  private static long record(Consumer<PrimitiveSink> fields) {
    Funnel<Consumer<PrimitiveSink>> funnel = Consumer::accept;
    return funnel.hash(fields);
  }

  @Example
  void hashesArePinned() {
    // XXH3's and SplitMix64's published values.
    assertEquals(0x2d06800538d394c2L, byteArrayFunnel().hash(new byte[0]));
    assertEquals(0xe220a8397b1dcdafL, Funnels.longFunnel().hash(0x9e3779b97f4a7c15L));
    // The vectors of docs/format.md.
    assertEquals(0x9555e8555c62dcfdL, stringFunnel(UTF_8).hash("hello"));
    assertEquals(0x4c83dbd5f29d367fL, textFunnel().hash("café"));
    assertEquals(0xda26e52fa3730902L, Funnels.integerFunnel().hash(-2));
    assertEquals(0x4ee03432cd5a5355L, record(into -> into.putLong(7).putString("hello", UTF_8)));
    assertEquals(0xc7d360a7e6ccd4b8L, Funnels.uuidFunnel().hash(new UUID(1, 2)));
  }

  @Example
  void fieldsAreWidenedToLongs() {
    assertEquals(
        record(
            into -> into.putLong(-1).putLong(-2).putLong(0xffff).putLong(-4).putLong(1).putLong(0)),
        record(
            into ->
                into.putByte((byte) -1)
                    .putShort((short) -2)
                    .putChar((char) 0xffff)
                    .putInt(-4)
                    .putBoolean(true)
                    .putBoolean(false)));
    assertEquals(
        record(into -> into.putLong(0xffffffffbf800000L).putLong(0x3ff0000000000000L)),
        record(into -> into.putFloat(-1).putDouble(1)));
  }

  @Example
  void everyWayToPutBytesAgrees() {
    long expected = record(into -> into.putBytes(new byte[] {'a', 0}));
    ByteBuffer buffer = ByteBuffer.wrap(new byte[] {9, 'a', 0}).position(1);
    assertEquals(expected, record(into -> into.putBytes(new byte[] {9, 'a', 0, 9}, 1, 2)));
    assertEquals(expected, record(into -> into.putBytes(buffer)));
    assertFalse(buffer.hasRemaining());
    assertEquals(expected, record(into -> into.putString("a", UTF_16LE)));
    assertEquals(expected, record(into -> into.putUnencodedChars("a")));
  }

  @Example
  void fieldBoundariesAndOrderMatter() {
    Funnel<Iterable<? extends CharSequence>> strings =
        Funnels.sequentialFunnel(stringFunnel(UTF_8));
    List<List<String>> keys =
        List.of(
            List.of("ab", "c"),
            List.of("a", "bc"),
            List.of("c", "ab"),
            List.of("abc"),
            List.of("abc", ""),
            List.of(""),
            List.of());
    assertEquals(keys.size(), keys.stream().map(strings::hash).distinct().count());
    assertNotEquals(record(into -> into.putLong(0)), record(into -> into.putLong(0).putLong(0)));
  }

  @Property(seed = "40", tries = 2000)
  void stringsHashAsTheirBytes(@ForAll String key) {
    long expected = byteArrayFunnel().hash(key.getBytes(UTF_8));
    assertEquals(expected, stringFunnel(UTF_8).hash(key));
    assertEquals(expected, stringFunnel(UTF_8).hash(CharBuffer.wrap(key)));
  }

  @Property(seed = "41", tries = 2000)
  void textIgnoresPaddingAndComposition(@ForAll String key) {
    String typed = "\u00a0\t " + Normalizer.normalize(key, Normalizer.Form.NFD) + " \r\n\u3000";
    assertEquals(textFunnel().hash(key), textFunnel().hash(typed));
    assertEquals(caselessFunnel().hash(key), caselessFunnel().hash(typed));
  }

  @Property(seed = "49")
  void nameChangesNoHash(@ForAll String key) {
    Funnel<CharSequence> chars = Funnels.unencodedCharsFunnel();
    Funnel<CharSequence> named = Funnels.named("name", chars);
    assertEquals(stringFunnel(UTF_16LE).hash("né"), named.hash("né"));
    assertEquals(chars.hash(key), named.hash(key));
    assertEquals(
        Funnels.sequentialFunnel(chars).hash(List.of(key)),
        Funnels.sequentialFunnel(named).hash(List.of(key)));
  }

  @Example
  void stringsOfEveryLengthHashAsTheirBytesWhereverAnOddCharacterStands() {
    Random random = new Random(48);
    for (int length = 0; length < 270; length++) {
      char[] ascii = new char[length];
      for (int i = 0; i < length; i++) {
        ascii[i] = (char) random.nextInt('!', 0x80);
      }
      assertHashesAsItsBytes(new String(ascii));
      for (int at = 0; at < length; at++) {
        for (char odd : new char[] {0, 0x80, 0xff, 0x100, 0x141, 0xd800}) {
          char[] changed = ascii.clone();
          changed[at] = odd;
          assertHashesAsItsBytes(new String(changed));
        }
      }
    }
  }

  private static void assertHashesAsItsBytes(String text) {
    long expected = Funnels.byteArrayFunnel().hash(text.getBytes(UTF_8));
    assertEquals(expected, stringFunnel(UTF_8).hash(text), text);
    assertEquals(expected, textFunnel().hash(text), text);
  }

  @Example
  void textKeepsCaseAndInnerSpaces() {
    assertEquals(stringFunnel(UTF_8).hash("A b"), textFunnel().hash("\ufeff A b\u200b"));
    assertEquals(stringFunnel(UTF_8).hash(""), textFunnel().hash("  "));
    assertEquals(stringFunnel(UTF_8).hash("\bé\u001b"), textFunnel().hash("\be\u0301\u001b"));
  }

  @Example
  void textStripsExactlyTheCharactersThatTheFormatLists() {
    Pattern listed =
        Pattern.compile(
            "[\\x09-\\x0d\\x1c-\\x20\\x85\\xa0\\x{1680}\\x{2000}-\\x{200b}"
                + "\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}\\x{feff}]");
    for (int c = 0; c <= 0xffff; c++) {
      String text = Character.toString(c);
      assertEquals(
          listed.matcher(text).matches(), textFunnel().hash(text + "a") == textFunnel().hash("a"));
    }
  }

  @Example
  void caselessJoinsEveryCharacterWithItsOtherCases() {
    for (int c = 0; c < 0x20000; c++) {
      String text = Character.toString(c);
      long hash = caselessFunnel().hash(text);
      assertEquals(hash, caselessFunnel().hash(text.toUpperCase(Locale.ROOT)), text);
      assertEquals(hash, caselessFunnel().hash(text.toLowerCase(Locale.ROOT)), text);
    }
    assertEquals(stringFunnel(UTF_8).hash("@az[`az{"), caselessFunnel().hash("@AZ[`az{"));
    assertEquals(caselessFunnel().hash("STRASSE"), caselessFunnel().hash("Straße"));
    assertEquals(caselessFunnel().hash("ΟΔΟΣ"), caselessFunnel().hash("οδος"));
    assertNotEquals(caselessFunnel().hash("é"), caselessFunnel().hash("e"));
  }

  @Example
  void caselessIgnoresTheDefaultLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr"));
    try {
      assertEquals(stringFunnel(UTF_8).hash("éiii"), caselessFunnel().hash("ÉIiI"));
    } finally {
      Locale.setDefault(before);
    }
  }

  @Example
  void hexIgnoresCaseAndRefusesOtherText() {
    assertEquals(stringFunnel(UTF_8).hash("09abcf"), hexFunnel().hash(" 09AbCF\r"));
    for (String bad : List.of("0x1f", "12 34", "é", "ab:3")) {
      assertThrows(IllegalArgumentException.class, () -> hexFunnel().hash(bad));
    }
  }

  @Example
  void builtInFunnelsHaveDistinctIdsAndSurviveSerialization() throws Exception {
    List<Funnel<?>> funnels =
        List.of(
            Funnels.longFunnel(),
            Funnels.integerFunnel(),
            byteArrayFunnel(),
            Funnels.uuidFunnel(),
            stringFunnel(UTF_8),
            Funnels.unencodedCharsFunnel(),
            textFunnel(),
            caselessFunnel(),
            hexFunnel(),
            Funnels.sequentialFunnel(textFunnel()),
            Funnels.named("long", textFunnel()));
    assertEquals(
        "long int bytes uuid string:UTF-8 chars text caseless hex sequence:text custom:long",
        String.join(" ", funnels.stream().map(Funnel::id).toList()));
    assertEquals(funnels, Stored.deserialize(Stored.resource(getClass(), "funnels.ser")));
    assertEquals(funnels, Stored.deserialize(Stored.serialize(funnels)));
    assertEquals("column", Funnels.columnFunnel().id());
    assertEquals(
        Funnels.columnFunnel(), Stored.deserialize(Stored.serialize(Funnels.columnFunnel())));
  }

  @Example
  void badNamesAreRefused() {
    for (String name : List.of("", "x".repeat(201), "a\nb", "\ud800")) {
      assertThrows(IllegalArgumentException.class, () -> Funnels.named(name, textFunnel()));
    }
  }
}
