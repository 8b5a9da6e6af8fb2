package io.bloomkit;

import static io.bloomkit.Funnels.columnFunnel;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnFunnelTest {
  /**
   * Two strings that a server called equal, and under which rules. MariaDB 10.11 has the utf8mb4
   * collations general, unicode, 520 and uca1400, and MySQL 9.6 has 0900. PostgreSQL 15 has citext,
   * and ICU's root collation at the levels icu1 and icu2.
   */
  private record Pair(String one, String other, String equalIn) {}

  private static final List<Pair> JOINED =
      List.of(
          new Pair("José", "jose", "general uca1400 unicode 520 0900 icu1"),
          new Pair("İstanbul", "istanbul", "general uca1400 unicode 520 0900 citext icu1"),
          new Pair("İstanbul", "i\u0307stanbul", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("\uff21dmin", "admin", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("admin  ", "admin", "general uca1400 unicode 520"),
          new Pair("admin\u00a0", "admin", "uca1400 unicode 520"),
          new Pair("ad\u00admin", "admin", "uca1400 0900 icu1 icu2"),
          new Pair("ad\u200dmin", "admin", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("ad\u0001min", "admin", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("admin\ufe0f", "admin", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("Straße", "strasse", "uca1400 unicode 520 0900 icu1"),
          new Pair("Straße", "strase", "general"),
          new Pair("STRA\u1e9eE", "straße", "uca1400 520 0900 citext icu1 icu2"),
          new Pair("Æsir", "aesir", "uca1400 520 0900 icu1"),
          new Pair("œuvre", "oeuvre", "uca1400 unicode 520 0900 icu1"),
          new Pair("Søren", "soren", "uca1400 520 0900 icu1"),
          new Pair("Łódź", "lodz", "uca1400 520 0900 icu1"),
          new Pair("Đ\u1eb7ng", "dang", "uca1400 520 0900 icu1"),
          new Pair("ıslak", "islak", "general"),
          new Pair("\ufb01n", "fin", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("ǆ", "dž", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("col\u00b7lecció", "colleccio", "uca1400 icu1"),
          new Pair("e\u0301", "é", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("ΟΔΟΣ", "οδός", "general uca1400 unicode 520 0900 icu1"),
          new Pair("\u1fb3", "α", "general uca1400 unicode 520 0900 icu1"),
          new Pair("µ", "μ", "general uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("Ёлка", "елка", "general uca1400 unicode 520 0900 icu1"),
          new Pair("й", "и\u0306", "uca1400 icu1 icu2"),
          new Pair("ї", "і", "general uca1400 0900 icu1"),
          new Pair(
              "\u30ab\u30bf\u30ab\u30ca",
              "\u304b\u305f\u304b\u306a",
              "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("\uff76\uff9e", "\u30ac", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair(
              "\u304c\u3063\u3053\u3046",
              "\u304b\u3064\u3053\u3046",
              "uca1400 unicode 520 0900 icu1"),
          new Pair("\ud55c\uae00", "\u1112\u1161\u11ab\u1100\u1173\u11af", "0900 icu1 icu2"),
          new Pair("\u0661\u0662\u0663", "123", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("x\u00b2", "x2", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("\u2460", "1", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("\u2167", "viii", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("\u2122", "tm", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("\u2026", "...", "uca1400 unicode 520 0900 icu1 icu2"),
          new Pair("\u212a", "k", "uca1400 unicode 520 0900 citext icu1 icu2"),
          new Pair("\ud835\udc1admin", "admin", "uca1400 520 0900 icu1 icu2"),
          new Pair("\ud83d\ude00", "\ud83d\ude0e", "general unicode"),
          new Pair("\ud83d\ude00", "\ufffd", "general"),
          new Pair(
              "\ud801\udc00", "\ud801\udc28", "general uca1400 unicode 520 0900 citext icu1 icu2"),
          new Pair(
              "\u0645\u0640\u062d\u0640\u0645\u0640\u062f",
              "\u0645\u062d\u0645\u062f",
              "uca1400 0900 icu1 icu2"),
          new Pair(
              "\u0645\u064f\u062d\u064e\u0645\u064e\u0651\u062f",
              "\u0645\u062d\u0645\u062f",
              "uca1400 unicode 520 0900 icu1"),
          new Pair(
              "\u05e9\u05b8\u05c1\u05dc\u05d5\u05b9\u05dd",
              "\u05e9\u05dc\u05d5\u05de",
              "uca1400 unicode 520 0900 icu1"),
          new Pair("\u0e01\u0e48\u0e32", "\u0e01\u0e32", "uca1400 unicode 520 0900 icu1"),
          new Pair("\u0e01\u0e40", "\u0e40\u0e01", "uca1400 icu1 icu2"),
          new Pair("\u2f08", "\u4eba", "uca1400 unicode 520 0900 icu1 icu2"));

  /** Joining these too would chain unrelated keys together. docs/keys.md lists them. */
  private static final List<Pair> STILL_APART =
      List.of(
          new Pair("\ud83d\ude00", "\ud835\udc1a", "general unicode"),
          new Pair(
              "\ufdfa",
              "\u0635\u0644\u0649 \u0627\u0644\u0644\u0647 \u0639\u0644\u064a\u0647 \u0648\u0633\u0644\u0645",
              "icu1 icu2"));

  @Test
  void whatADatabaseCallsEqualIsOneKey() {
    JOINED.forEach(pair -> assertEquals(hash(pair.one), hash(pair.other), pair::toString));
  }

  @Test
  void theListedExceptionsStillDiffer() {
    STILL_APART.forEach(pair -> assertNotEquals(hash(pair.one), hash(pair.other), pair::toString));
  }

  @Test
  void everyCharacterEqualsItsOtherCasesAndItsDecomposition() {
    for (int c = 0; c < 0x20000; c++) {
      String text = Character.toString(c);
      assertEquals(hash(text), hash(text.toLowerCase(Locale.ROOT)), text);
      assertEquals(hash(text), hash(text.toUpperCase(Locale.ROOT)), text);
      assertEquals(hash(text), hash(Normalizer.normalize(text, Normalizer.Form.NFD)), text);
    }
  }

  @Test
  void ordinaryKeysStayApart() {
    List<String> keys =
        List.of(
            "anna",
            "ana",
            "a.b@example.com",
            "ab@example.com",
            "user-1-23",
            "user-12-3",
            "user1",
            "user11",
            "Иван",
            "Инна",
            "Νίκος",
            "Μάρκος",
            "東京",
            "京都",
            "서울",
            "부산",
            "");
    assertEquals(keys.size(), keys.stream().map(ColumnFunnelTest::hash).distinct().count());
    long printable =
        IntStream.range('!', 0x7f).mapToLong(c -> hash(Character.toString(c))).distinct().count();
    assertEquals(0x7f - '!' - 26, printable);
  }

  private static long hash(String text) {
    return columnFunnel().hash(text);
  }
}
