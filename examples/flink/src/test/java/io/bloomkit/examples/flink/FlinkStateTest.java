package io.bloomkit.examples.flink;

import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnels;
import io.bloomkit.examples.flink.LocalFlink.Run;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs real jobs, stops each with a savepoint, and restores it at another parallelism. */
@Tag("integration")
@Timeout(300)
class FlinkStateTest {
  private static LocalFlink flink;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    flink = new LocalFlink(folder);
  }

  @AfterAll
  static void stop() throws Exception {
    flink.stop();
  }

  /** The visits of eight users to each page of a range. */
  private static List<Visit> visits(int fromPage, int toPage, long minute) {
    long millis = Duration.ofMinutes(minute).toMillis();
    return IntStream.range(fromPage * 8, toPage * 8)
        .mapToObj(i -> new Visit("user " + i % 8, "page " + i / 8, millis))
        .toList();
  }

  private static List<Visit> inTurn(List<List<Visit>> parts) {
    return parts.stream().flatMap(List::stream).toList();
  }

  private static void assertOutput(Stream<?> expected, Run run) {
    assertEquals(expected.map(Object::toString).sorted().toList(), run.output());
  }

  private static Stream<String> answered(boolean isNew, List<Visit> visits) {
    return visits.stream().map(visit -> visit + " " + nCopies(EveryDeclaration.FILTERS, isNew));
  }

  @ParameterizedTest
  @CsvSource({"hashmap, rocksdb", "rocksdb, hashmap"})
  void noKeyIsLostHoweverTheStateIsDeclared(String before, String after) throws Exception {
    Function<KeyedStream<Visit, String>, DataStream<?>> job =
        visits -> visits.map(new EveryDeclaration()).uid("filters");
    List<Visit> old = visits(0, 25, 0);
    Run first = flink.run(job, before, 2, null, old);
    assertOutput(answered(true, old), first);

    Run second = flink.run(job, after, 3, first.savepoint(), visits(0, 30, 0));
    assertOutput(Stream.concat(answered(false, old), answered(true, visits(25, 30, 0))), second);
  }

  @Test
  void firstVisitsAreRememberedAcrossASavepoint() throws Exception {
    Function<KeyedStream<Visit, String>, DataStream<?>> job =
        visits -> visits.filter(new FirstVisits()).uid("first visits");
    Run first =
        flink.run(job, "hashmap", 1, null, inTurn(List.of(visits(0, 300, 0), visits(0, 9, 1))));
    assertOutput(visits(0, 300, 0).stream(), first);
    assertOutput(
        visits(300, 310, 2).stream(),
        flink.run(job, "hashmap", 2, first.savepoint(), visits(0, 310, 2)));
  }

  @ParameterizedTest
  @CsvSource({"hashmap", "rocksdb"})
  void eventTimeGoesOnAfterASavepoint(String backend) throws Exception {
    Function<KeyedStream<Visit, String>, DataStream<?>> job =
        visits -> visits.filter(new FirstVisitsLately()).uid("first visits lately");
    Run first = flink.run(job, backend, 1, null, visits(0, 20, 0));
    assertOutput(visits(0, 20, 0).stream(), first);

    // Half of the pages are visited again within the hour, so only the others are forgotten.
    List<Visit> later = inTurn(List.of(visits(0, 10, 59), visits(0, 20, 76)));
    assertOutput(visits(10, 20, 76).stream(), flink.run(job, backend, 2, first.savepoint(), later));
  }

  @Test
  void functionCarriesAFilterFromTheClient() throws Exception {
    BloomFilter<String> wanted = BloomFilter.create(Funnels.textFunnel(), 10, 1e-9);
    wanted.put("page 3");
    Function<KeyedStream<Visit, String>, DataStream<?>> job =
        visits -> visits.filter(visit -> wanted.mightContain(visit.page()));
    assertOutput(visits(3, 4, 0).stream(), flink.run(job, "hashmap", 2, null, visits(0, 9, 0)));
  }
}
