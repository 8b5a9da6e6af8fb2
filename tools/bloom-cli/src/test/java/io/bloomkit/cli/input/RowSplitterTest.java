package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RowSplitterTest {
  @Provide
  Arbitrary<String> tables() {
    Arbitrary<String> bare = Arbitraries.strings().withChars("ab é#-!").ofMaxLength(12);
    Arbitrary<String> quoted =
        Arbitraries.strings()
            .withChars("aé ,;\t\n\"")
            .ofMaxLength(4)
            .map(text -> '"' + text.replace("\"", "\"\"") + '"');
    Arbitrary<String> odd = Arbitraries.of("5\" disk", " \"a,b\" ", "\"a\"b", "\n", "\"\"");
    return Arbitraries.oneOf(bare, bare, quoted, quoted, odd)
        .list()
        .ofMinSize(1)
        .ofMaxSize(6)
        .map(cells -> String.join(",", cells) + "\n");
  }

  @Property(seed = "1", tries = 400)
  void split_agreesWithTheLibrary(@ForAll("tables") String table) throws IOException {
    for (String delimiter : List.of(",", "\t")) {
      String text = table.replace(",", delimiter);
      assertEquals(byLibrary(text, delimiter), bySplitter(text, delimiter));
    }
  }

  /** Returns the cells of each row, up to the first bad one. */
  private static List<List<String>> byLibrary(String text, String delimiter) {
    List<List<String>> rows = new ArrayList<>();
    try {
      for (CsvRecord row :
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .trimWhitespacesAroundQuotes(true)
              .skipEmptyLines(false)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .ofCsvRecord(text)) {
        rows.add(row.getFields());
      }
    } catch (CsvParseException e) {
      rows.add(List.of());
    }
    return rows;
  }

  private static List<List<String>> bySplitter(String text, String delimiter) throws IOException {
    Decoding input = new Decoding(new ByteArrayInputStream(text.getBytes(UTF_8)), UTF_8);
    Lines lines = new Lines("table", input, true);
    Cells cells = new Cells(lines.bytes());
    RowSplitter splitter = new RowSplitter(lines, new Delimiter(delimiter), cells);
    List<List<String>> rows = new ArrayList<>();
    try {
      while (lines.fill()) {
        while (lines.next() && splitter.split()) {
          rows.add(
              IntStream.range(0, cells.size())
                  .mapToObj(i -> Arrays.copyOfRange(lines.bytes(), cells.start(i), cells.end(i)))
                  .map(cell -> new String(cell, UTF_8))
                  .toList());
        }
      }
    } catch (BadLine e) {
      rows.add(List.of());
    }
    return rows;
  }
}
