package io.bloomkit.bench.fpr;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.bloomkit.bench.Bench;
import io.bloomkit.bench.lab.Experiment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FprCommandTest {
  private static final String SMALL = "--experiment Requested --filters standard,GUAVA --p 5%";

  @TempDir Path folder;

  private record Output(int status, String out, String err) {}

  @Test
  void run_printsProgressAndATable_andWritesTheFiles() throws IOException {
    Output output = fpr(SMALL + " --n 1000");
    assertEquals(0, output.status(), output.err());
    assertTrue(output.err().contains("#".repeat(50)), output.err());
    assertTrue(output.out().contains("n=1000 p=0.05"), output.out());
    assertTrue(output.out().contains("at most requested"), output.out());
    String page = Files.readString(out().resolve("report.html"));
    assertTrue(page.contains("Made by: bench fpr ") && page.contains(SMALL + " --n 1000"));
    assertTrue(Files.exists(out().resolve("results.csv")));
    assertTrue(Files.exists(out().resolve("filters.csv")));
  }

  @Test
  void numericOption_takesListsAndRanges_andMayBeRepeated() {
    Output output =
        fpr("--experiment counting --n 100 --p 0.2 --turnover 1 --repeats 1..2,4 --repeats 9");
    assertEquals(
        List.of("repeats=1", "repeats=2", "repeats=4", "repeats=9"),
        Stream.of(output.out().split(" ")).filter(word -> word.startsWith("repeats=")).toList());
  }

  @Test
  void oneSeed_givesOneCsvOnAnyNumberOfThreads() throws IOException {
    List<String> single = csv("--seed 1 --threads 1");
    assertEquals(single, csv("--seed 1 --threads 5"));
    assertNotEquals(
        single.stream().map(line -> line.replaceAll("^([^,]*,){11}", "")).toList(),
        csv("--seed 2").stream().map(line -> line.replaceAll("^([^,]*,){11}", "")).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--p 1 | --p",
        "--p NaN | --p",
        "--p 0,01 | commas separate",
        "--n 10,000 | commas separate",
        "--n 1.5 | --n",
        "--n 1e400 | --n",
        "--n 1..1e9 | --n",
        "--p 0.001..0.1 | Give a step",
        "--k 1..8:0 | --k",
        "--k 256 | --k",
        "--load -1 | --load",
        "--growth 1 | --growth",
        "--tightening 1 | --tightening",
        "--repeats 0 | --repeats",
        "--turnover 0.5 | --turnover",
        "--scheme triple | --scheme",
        "--experiment load --scheme double | --scheme has no effect",
        "--experiment classic --m 10 --k 3 --n 1 --precision 0.01% | the limit is 5,000,000",
        "--threads 0 | --threads",
        "--precision 5 | --precision",
        "--confidence 95 | --confidence",
        "--seed x | --seed",
        "--filters cuckoo | --filters",
        "--filters guava,Guava | --filters",
        "--experiment speed | --experiment",
        "--experiment hash --k 3 | --k has no effect",
        "--experiment classic --bits-per-key 100 | too low to measure",
        "--experiment memory --n 1e6 --p 1e-12 | The limit is a week",
        "--n 1..1000 | 10000 points",
        "--key-file absent.txt | absent.txt",
        "--encoding none | --encoding",
        "--colour | --colour",
      })
  void badOption_getsOneLineThatNamesIt(String options, String expected) {
    assertRefused(fpr(options), expected);
  }

  @ParameterizedTest
  @CsvSource({
    "1..3, 1 2 3",
    "8..13:2, 8 10 12",
    "1e-1..1e-3:x10, .001 .01 .1",
    "1%, .01",
    "0.1..0.3:0.1, .1 .2 .3"
  })
  void range_listsItsValues(String range, String values) {
    assertEquals(
        List.of(values.split(" ")).stream().map(Double::valueOf).toList(),
        Values.parse(range).numbers());
  }

  @Test
  void keyFile_withRepeats_isCountedAndUsed() throws IOException {
    Output output = fpr(SMALL + " --n 100 --key-file", keyFile(1500, 1000));
    assertEquals(0, output.status(), output.err());
    assertTrue(output.err().contains("users.txt: repeated lines dropped: 500."), output.err());
    assertTrue(output.out().contains("users.txt"), output.out());
  }

  @Test
  void keyFile_thatIsSmall_servesEveryExperiment() throws IOException {
    Output output =
        fpr("--p 20% --precision 50% --tolerance 2 --bits-per-key 4 --key-file", keyFile(600, 600));
    assertEquals(0, output.status(), output.err());
    for (Experiment experiment : Experiment.values()) {
      assertTrue(output.out().lines().anyMatch(line -> line.startsWith(experiment + " ")));
    }
  }

  @Test
  void keyFile_withTooFewKeys_isRefusedByName() throws IOException {
    assertRefused(fpr(SMALL + " --n 100 --key-file", keyFile(1000, 150)), "users.txt has 150");
    assertRefused(fpr("--key-file", keyFile(0, 1)), "users.txt holds no keys");
    assertRefused(
        fpr(SMALL + " --precision 0.1% --key-file", keyFile(20, 20)), "users.txt has only 20");
  }

  @Test
  void out_thatIsAFile_isRefusedAndKept() throws IOException {
    Files.writeString(out(), "mine");
    assertTrue(fpr("").err().contains("--out"));
    assertEquals("mine", Files.readString(out()));
  }

  private void assertRefused(Output output, String expected) {
    assertEquals(2, output.status());
    assertEquals(1, output.err().lines().count(), output.err());
    assertTrue(output.err().contains(expected), output.err());
    assertFalse(Files.exists(out()));
  }

  private List<String> csv(String options) throws IOException {
    assertEquals(0, fpr(SMALL + " --n 100,1000 --keys random,codes " + options).status());
    return Files.readAllLines(out().resolve("results.csv"));
  }

  private String keyFile(int lines, int distinct) throws IOException {
    List<String> keys = IntStream.range(0, lines).mapToObj(i -> "user" + i % distinct).toList();
    return Files.write(folder.resolve("users.txt"), keys).toString();
  }

  private Path out() {
    return folder.resolve("out");
  }

  private Output fpr(String options, String... last) {
    List<String> args = new ArrayList<>(List.of("fpr", "--out", out().toString()));
    if (!options.isEmpty()) {
      args.addAll(List.of(options.split(" ")));
    }
    args.addAll(List.of(last));
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Bench.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(args.toArray(String[]::new));
    return new Output(status, out.toString(), err.toString());
  }
}
