package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableInputTest extends CommandTestBase {
  private static final String KEYS = "a.test\nzoë, \"b\"\nc;d\n";
  private static final String TABLE =
      "id,Key,note\n1,a.test,x\n2,\"zoë, \"\"b\"\"\",\n3,c;d,\"y\nz\"\n";

  @Test
  void publishedLists_giveTheFilterOfTheirKeys() throws IOException {
    byte[] expected = filterOf("a.test\nb.test\n");
    String hosts = "# Hosts\n\n127.0.0.1 a.test # \"ads\n  # more\n 0.0.0.0 \t b.test\r\n";
    assertArrayEquals(
        expected, filterOf(hosts, "--column", 2, "--delimiter", "space", "--comment", "#"));
    assertArrayEquals(
        expected,
        filterOf("# Key\tcount, in all\na.test\t5\nb.test\t7\n", "--column", 1, "--comment", "#"));
    assertArrayEquals(
        expected, filterOf("\"1\",\"a.test\",\"93\"\n\"2\",\"b.test\",\"7\"\n", "--column", 2));
    assertArrayEquals(expected, filterOf("1§a.test\n2§b.test", "--column", 2, "--delimiter", "§"));
    assertArrayEquals(
        expected,
        filterOf("1 \"x y\" a.test\n2 z \"b.test\"", "--column", 3, "--delimiter", "space"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        TABLE,
        "\uFEFFid,KEY ,note\r\n1,a.test,x\r\n2,\"zoë, \"\"b\"\"\",\r\n3,c;d,\"y\r\nz\"\r\n,,\r\n\r\n",
        "id,key,note\r1,a.test,x\r2,\"zoë, \"\"b\"\"\",\r  \r3,c;d,\"y\rz\"",
        "id;key;cost, net\n1;a.test;1,5\n2;\"zoë, \"\"b\"\"\";2\n3;\"c;d\";3\n",
        "sep=|\nid|key\n1|a.test\n2|\"zoë, \"\"b\"\"\"\n3|c;d\n",
        "id\tkey\t\n1\ta.test\t\n\t\"zoë, \"\"b\"\"\"\t\n3\tc;d\t\n4\t\t\n",
        "id, key\n1, a.test\n2, \"zoë, \"\"b\"\"\" \n3, c;d,,\n",
        "\"the\nid\";\"key\"\n\"1\";\"a.test\"\n\"2\";\"zoë, \"\"b\"\"\"\n\"3\";\"c;d\"\n",
        "Report,\n,\n# Source: us\nid,key\n1,a.test\n2,\"zoë, \"\"b\"\"\"\n3,c;d\n"
      })
  void tableAsSaved_givesTheFilterOfTheCleanList(String table) throws IOException {
    byte[] expected = filterOf(KEYS);
    assertArrayEquals(expected, filterOf(table, "--column", "key"));
    assertArrayEquals(expected, filterOf(trickle(table.getBytes(UTF_8)), "--column", "key"));
    assertArrayEquals(
        expected, filterOf(table.getBytes(UTF_16LE), "--column", "key", "--encoding", "UTF-16LE"));
  }

  @Test
  void columnName_matchesAsItLooks() throws IOException {
    assertArrayEquals(
        filterOf("a"), filterOf("id,Cafe\u0301\u00a0name\n1,a", "--column", "CAFÉ NAME"));
  }

  @Test
  void eachFile_hasItsOwnHeaderAndDelimiter() throws IOException {
    byte[] expected = filterOf(KEYS + "e\n");
    assertArrayEquals(expected, filterOf(TABLE + "4,e\n", "--column", 2, "--header"));
    Path other = file("b.csv", "key;id\ne;4\n");
    bloom("build", file("a.csv", TABLE), other, "-o", filter, "--column", "key").ok();
    assertArrayEquals(expected, Files.readAllBytes(filter));
  }

  @Test
  void tableThatCouldBeMisread_isRefusedWithItsCause() throws IOException {
    build("a\n").ok();
    assertRefused(TABLE, "mail", "Line 1", "no column 'mail'", "1 'id', 2 'Key', 3 'note'");
    assertRefused("email\na\nb\n", "mail", "Line 1", "1 'email'");
    assertRefused("email\n" + keys(0, 50), "key30", "Line 1", "1 'email'");
    assertRefused("key,KEY\n1,2\n", "key", "column 1 and column 2");
    assertRefused("1,a\n2,b\n", "3", "Line 1", "no column 3", "columns 1 to 2");
    assertRefused("1 a\n", "2", "--delimiter space");
    assertRefused("1;a;2,5\n", "2", "',' or at ';'", "--delimiter");
    assertRefused("Report\na;1\n", "1", "Line 2", "2 columns");
    assertRefused("name,key\n\"a\nb\",1\nLind, Bo,2\n", "key", "Line 4", "3 columns");
    assertRefused("key,n\n\"a\"b,1\n", "key", "Line 2", "after a closing quote");
    assertRefused("key\n", "0", "number from 1");
  }

  private void assertRefused(String table, String column, String... parts) throws IOException {
    assertRefusedHarmlessly(() -> build(table, "--column", column), parts);
  }

  @Test
  void unclosedQuote_isNeverSkipped() {
    for (String rest : List.of("c,3\n", "\"c\",3\n", "c,3\n".repeat(400_000))) {
      build("a,1\n\"b,2\n" + rest, "--column", 1, "--skip-invalid").refused("Line 2", "quote");
    }
  }

  @Test
  void badRows_areSkippedOnRequest() throws IOException {
    byte[] expected = filterOf("1\n4\n", "--keys", "long");
    String table = "a,n\nx,1\ny\n\"z\"z,2\nx,3,3\nx,n/a\n\"x\"\"\",4\n";
    build(table, "--column", "n", "--keys", "long", "--skip-invalid")
        .noted(0, "4 invalid", "line 3");
    assertArrayEquals(expected, Files.readAllBytes(filter));
  }

  @Test
  void optionsThatContradict_areRefused() {
    build("a\n", "--header").refused("--header needs --column");
    build("a\n", "--delimiter", "tab").refused("--delimiter needs --column");
    build("a\n", "--column", 1, "--delimiter", "::").refused("one character");
    build("a\n", "--column", 1, "--whole-line").refused("not both");
    build("a\n").ok();
    bloom("query", filter, "a", "--column", 1).refused("--from");
  }

  @Test
  void query_printsWholeRowsUnchangedWithTheHeader() {
    build("a\nb \"\n", "--fpp", "1e-9").ok();
    String header = "\uFEFFn;\"Key\"\r\n";
    String present = "1; a \r\n\"2\r\n\r\n\";\"b \"\"\"\r\n";
    String absent = "3;c\r\n4;\r\n";
    byte[] table = (header + present + absent).getBytes(UTF_8);
    Object query = new Object[] {"query", filter, "--column", "key"};
    assertEquals(header + present, pipe(table, query, "--present").ok());
    assertEquals(header + present, pipe(trickle(table), query, "--present").ok());
    assertEquals(header + absent, pipe(table, query, "--absent").ok());
    assertEquals("maybe\t a \nmaybe\tb \"\nno\tc\n", pipe(table, query).ok());
    assertEquals(new Result(1, "key,n\n", ""), pipe("key,n\n", query, "--present"));
  }

  @Test
  void dedupe_printsWholeRowsOfALongTable() {
    StringBuilder rows = new StringBuilder();
    for (int i = 0; i < 20_000; i++) {
      rows.append("\"one\ntwo \"\"\",\"k\"\"").append(i).append("\"\n");
    }
    String table = "note,key\n" + rows;
    assertEquals(table, pipe(table + rows, "dedupe", "--column", "key").ok());
    assertEquals(
        "a,1\n,2\n,4\n",
        pipe("a,1\n,2\nA,3\n,4\n", "dedupe", "--column", 1, "--keys", "caseless").ok());
  }

  @Test
  void addAndRemove_takeAColumn() {
    build("", "--variant", "counting", "--expected", 10, "--fpp", "1e-9").ok();
    pipe(TABLE, "add", filter, "--column", "key").ok();
    assertHolds(filter, KEYS);
    pipe(TABLE, "remove", filter, "--column", "key").ok();
    assertEquals(KEYS, pipe(KEYS, "query", filter, "--absent").out());
  }

  @Test
  void build_ofATableFile_asksForTheColumn() throws IOException {
    byte[] wholeLines = filterOf("Report\n1,a\n");
    Path table = file("list.CSV", "Report\n1,a\n");
    for (Path file : List.of(table, file("a.tsv", "1\ta\n"), file("b.csv", "a\n\"b\"\n"))) {
      assertRefusedHarmlessly(() -> bloom("build", file, "-o", filter), "--column", "--whole-line");
    }
    bloom("build", file("one.csv", "a\nb\n"), "-o", filter).ok();
    bloom("build", table, "-o", filter, "--whole-line").ok();
    assertArrayEquals(wholeLines, Files.readAllBytes(filter));
    bloom("query", filter, "--from", table).noted(0, "has columns");
  }

  @Test
  void comment_alsoStartsAfterABlankOutsideQuotes() throws IOException {
    String keys = "a.test\nhttp://b.test/#top\n\"c #d\"\n5\" disk\n";
    String list =
        "# List\na.test #Firm \"One\n  # more\nhttp://b.test/#top\t# two\n\"c #d\"\n5\" disk #3\n";
    for (String type : List.of("text", "exact")) {
      assertArrayEquals(
          filterOf(keys, "--keys", type), filterOf(list, "--comment", "#", "--keys", type));
    }
    assertArrayEquals(
        filterOf("a\nb #c\nd\n"),
        filterOf("1,a #x,\"y\n\"2\n# z\",\"b #c\"\n3,d\n", "--column", 2, "--comment", "#"));
    assertArrayEquals(filterOf("#tag"), filterOf("1\t#tag\n", "--column", 2, "--comment", "#"));
  }

  @Test
  void openEndedColumn_takesEveryNameOfAHostsLine() throws IOException {
    String hosts = "0.0.0.0 a.test\n0.0.0.0 b.test\tc.test # d.test\n";
    Object options = new Object[] {"--column", "2-", "--delimiter", "space", "--comment", "#"};
    assertArrayEquals(filterOf("a.test\nb.test\nc.test\n"), filterOf(hosts, options));
    build("c.test\n", "--fpp", "1e-9").ok();
    assertEquals(hosts.substring(15), pipe(hosts, "query", filter, "--present", options).ok());
    assertEquals(hosts.substring(0, 15), pipe(hosts, "query", filter, "--absent", options).ok());
    assertEquals(
        "no\ta.test\nno\tb.test\nmaybe\tc.test\n", pipe(hosts, "query", filter, options).ok());
    assertArrayEquals(
        filterOf("4\n", "--keys", "long"),
        skipping("a,1,x,3\nb,4,,\n", "--column", "2-", "--keys", "long"));
    build(hosts, "--column", 1, "--column", "2-").refused("alone");
  }

  private byte[] skipping(String table, Object... options) throws IOException {
    build(table, options, "--skip-invalid").noted(0, "1 invalid");
    return Files.readAllBytes(filter);
  }

  @Test
  void severalColumns_makeOneKeyThatIsTheirRowOfCsv() throws IOException {
    String distinct = "x;y;n\nab;c;1\na;bc;2\na,b;c;3\na;b,c;4\n";
    Object options = new Object[] {"--column", "x", "--column", "y"};
    assertEquals(distinct, pipe(distinct + "ab;c;5\n", "dedupe", options).ok());
    assertArrayEquals(
        filterOf("ab,c\na,bc\n\"a,b\",c\na,\"b,c\"\n"),
        filterOf(distinct + " ab ; c;5\n;;6\n", options));
    build(distinct, options, "--keys", "long").refused("several columns");
    build(distinct, options, "--column", "z").refused("no column 'z'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "exact"})
  void columnThatIsBlankInEveryRow_isRefused(String type) {
    build("id,key\n1,\n2,\"\"\n", "--column", "key", "--keys", type)
        .refused("'key' is blank in every row");
    assertFalse(Files.exists(filter));
  }
}
