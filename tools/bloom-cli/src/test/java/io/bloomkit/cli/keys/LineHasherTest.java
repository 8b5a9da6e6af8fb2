package io.bloomkit.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.cli.input.BadLine;
import io.bloomkit.cli.input.Decoding;
import io.bloomkit.cli.input.Lines;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class LineHasherTest {
  @Provide
  Arbitrary<String> inputs() {
    Arbitrary<String> line =
        Arbitraries.oneOf(
            Arbitraries.strings().withCharRange(' ', '\u007f').ofMaxLength(300),
            Arbitraries.strings().withChars("019afAFgG:@[`{/ ").ofMaxLength(6),
            Arbitraries.strings().withChars("09afAF").ofMaxLength(300).map(hex -> hex + ":12"),
            Arbitraries.strings().numeric().ofMinLength(17).ofMaxLength(21),
            Arbitraries.strings().withChars("-+019 ").ofMaxLength(4),
            Arbitraries.longs().map(String::valueOf),
            Arbitraries.strings()
                .withChars("aZ1 \t\r\0éÉßиЙ\u0306\u0301\u00a0\u200b")
                .ofMaxLength(12));
    return line.list().ofMaxSize(3).map(lines -> String.join("\n", lines));
  }

  @Property(seed = "1", tries = 400)
  void shortcuts_agreeWithTheFunnels(@ForAll("inputs") String input) throws IOException {
    for (String name : List.of("text", "caseless", "exact", "long", "hex", "int", "string")) {
      KeyType<?> type = KeyType.named(name);
      assertEquals(outcome(input, parsing(type)), outcome(input, new LineHasher(type)), name);
    }
  }

  @Test
  void everyTwoByteSequence_agreesWithTheTextFunnel() {
    LineCoder general = parsing(KeyType.TEXT);
    LineCoder fast = new LineHasher(KeyType.TEXT);
    for (int pair = 0xc000; pair < 0xe000; pair++) {
      byte[] line = {'e', (byte) (pair >> 8), (byte) pair};
      assertEquals(hashOrError(general, line), hashOrError(fast, line));
    }
  }

  private static Object hashOrError(LineCoder coder, byte[] line) {
    KeyBatch batch = new KeyBatch(line, 1);
    try {
      coder.add(batch, 0, line.length, false);
      return batch.codes()[0];
    } catch (BadLine e) {
      return e.getMessage();
    }
  }

  private static <T> LineCoder parsing(KeyType<T> type) {
    return new LineCoder.Parsing<>(type, type.funnel()::hash);
  }

  /** Returns the error if there is one, and each line's hash and place. */
  private static List<Object> outcome(String input, LineCoder coder) throws IOException {
    List<Object> outcome = new ArrayList<>();
    Decoding bytes = new Decoding(new ByteArrayInputStream(input.getBytes(UTF_8)), UTF_8);
    Lines lines = new Lines("input", bytes, !coder.type().verbatim());
    KeyBatch batch = new KeyBatch(lines.bytes(), input.length() + 1);
    try {
      while (lines.fill()) {
        while (lines.next()) {
          coder.add(batch, lines.start(), lines.end(), lines.plain());
        }
      }
    } catch (BadLine e) {
      outcome.add(e.getMessage());
    }
    for (int i = 0; i < batch.size(); i++) {
      outcome.add(List.of(batch.codes()[i], batch.start(i), batch.end(i)));
    }
    return outcome;
  }
}
