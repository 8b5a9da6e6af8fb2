package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInputTest extends CommandTestBase {
  private static final String KEYS = "zoë\n\"é\"\n1.50\n12345678901234567890123\ntrue\n";
  private static final List<String> VALUES =
      List.of("\"zoë\"", "\"\\\"\\u00e9\\\"\"", "1.50", "12345678901234567890123", "true", "null");
  private static final List<String> OBJECTS =
      VALUES.stream().map(value -> "{\"more\": {\"id\": [0]}, \"id\": " + value + "}").toList();

  private void assertGivesTheKeys(String json, Object... options) throws IOException {
    byte[] expected = filterOf(KEYS);
    assertArrayEquals(expected, filterOf(json, "--json", options));
    assertArrayEquals(expected, filterOf(trickle(json.getBytes(UTF_8)), "--json", options));
    assertArrayEquals(expected, filterOf(json.getBytes(UTF_16), "--json", options));
    for (String name : List.of("a.json", "a.JSONL", "a.ndjson")) {
      bloom("build", file(name, json), "-o", filter, options).ok();
      assertArrayEquals(expected, Files.readAllBytes(filter));
    }
  }

  @Test
  void valuesOrOneFieldOfObjects_areTheKeys() throws IOException {
    assertGivesTheKeys("\n[\n  " + String.join(",\n  ", VALUES) + "\n]\n");
    assertGivesTheKeys(String.join("\n", VALUES));
    assertGivesTheKeys(OBJECTS.toString(), "--column", "id");
    assertGivesTheKeys(String.join("\r\n\r\n", OBJECTS), "--column", "id");
  }

  @Test
  void arrayOnOneLine_mayBeLongerThanAnyLine() throws IOException {
    String array = keys(0, 200_000).lines().map(key -> '"' + key + '"').toList().toString();
    assertArrayEquals(filterOf(keys(0, 200_000)), filterOf(array, "--json"));
  }

  @Test
  void dedupeAndQuery_printLinesAsWrittenAndElementsOneToALine() throws IOException {
    String first = "{ \"id\" : \"a\", \"n\": 1.0 }\r\n";
    String others = "{\"id\":\"b\"}\n{\"id\":null}\n";
    Path lines = file("events.jsonl", first + others + "{\"id\":\"\\u0061\"}\n");
    assertEquals(first + others, bloom("dedupe", lines, "--column", "id").ok());
    build("b\n", "--fpp", "1e-9").ok();
    Object present = new Object[] {"query", filter, "--present", "--json"};
    assertEquals("{\"id\":\"b\"}\n", pipe(first + others, present, "--column", "id").ok());
    assertEquals(
        "{\"id\":\"b\",\"é\":1.0}\n",
        pipe("[{\"id\": \"b\",\n\"é\": 1.0}]", present, "--column", "id").ok());
    assertEquals("b\n", pipe("[\"a\", \"b\"]", present).ok());
  }

  @Test
  void severalFields_makeOneKey() throws IOException {
    assertArrayEquals(
        filterOf("a,1\n"),
        filterOf("{\"n\":1,\"id\":\"a\"}", "--json", "--column", "id", "--column", "n"));
  }

  @Test
  void objectsWithoutAField_areLikeATableWithoutAColumn() throws IOException {
    Path lines = file("events.jsonl", OBJECTS.get(0));
    bloom("build", lines, "-o", filter).refused("--column FIELD", "--whole-line");
    bloom("build", file("events.json", OBJECTS.toString()), "-o", filter)
        .refused("Element 1", "--column");
    bloom("build", lines, "-o", filter, "--whole-line").ok();
    bloom("query", filter, "--from", lines).noted(0, "JSON objects");
    assertEquals(OBJECTS.get(0) + "\n", bloom("dedupe", lines).ok());
  }

  @ParameterizedTest
  @ValueSource(strings = {"[\n  \"a\"\n]\n", "{\"id\": 1}\n", " [{\"id\": 1}]", "[1, 2]"})
  void pipeThatStartsLikeJson_needsAnOption(String json) {
    build(json).refused("--json", "--whole-line");
    build(json, "--column", "id").refused("--json");
    build(json, "--whole-line").ok();
  }

  @Test
  void listThatOnlyStartsWithABracket_isAList() {
    for (String line : List.of("[Adblock Plus 2.0]", "[2001:db8::1]", "{6B29FC40-CA47}", "[")) {
      build(line + "\n").ok();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"ID\":1}",
        "{\"id\":[1]}",
        "{\"id\":1,\"id\":2}",
        "7",
        "{\"id\":1",
        "{\"id\":1} x",
        "{id:1}"
      })
  void badLine_isRefusedOrSkipped(String line) throws IOException {
    byte[] expected = filterOf("a\nb\n");
    String lines = "{\"id\":\"a\"}\n" + line + "\n{\"id\":\"b\"}\n";
    assertRefusedHarmlessly(
        () -> build(lines, "--json", "--column", "id"), "Line 2", "--skip-invalid");
    build(lines, "--json", "--column", "id", "--skip-invalid").noted(0, "1 invalid", "line 2");
    assertArrayEquals(expected, Files.readAllBytes(filter));
  }

  @Test
  void brokenArray_isNeverSkipped() {
    Object options = new Object[] {"--json", "--skip-invalid"};
    for (String array : List.of("[\"a\",", "[\"a\",]", "[\"a\" \"b\"]", "[\"a\"] [\"b\"]")) {
      build(array, options).refused("Element 2", "not valid JSON");
    }
    build("[".repeat(100_000), options).refused("255 deep");
    build("[\"" + "x".repeat(2 << 20) + "\"]", options).refused("1 MiB");
    pipe("[\"zoë\"]".getBytes(ISO_8859_1), "build", "-", "-o", filter, options).refused("UTF-8");
    build("[\"a\", [\"b\"], \"c\"]", options).noted(0, "1 invalid", "element 2");
  }
}
