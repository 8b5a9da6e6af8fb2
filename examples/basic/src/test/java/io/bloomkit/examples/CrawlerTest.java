package io.bloomkit.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrawlerTest {
  private static final int PAGES = 10_000;
  private static final URI START = URI.create("https://example.org/0");

  @TempDir Path folder;
  private final Map<URI, Integer> visits = new ConcurrentHashMap<>();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  private List<URI> fetch(URI page) {
    visits.merge(page, 1, Integer::sum);
    threads.add(Thread.currentThread());
    return Crawler.web(PAGES).apply(page);
  }

  private int crawl(Function<URI, List<URI>> web, int maxPages) throws Exception {
    return Crawler.crawl(web, START, folder.resolve("checkpoint"), maxPages);
  }

  @Test
  void eachPageIsFetchedOnceAcrossRestarts() throws Exception {
    assertEquals(3333, crawl(this::fetch, 3333));
    assertTrue(threads.size() > 1);
    assertEquals(PAGES - 3333, crawl(this::fetch, Integer.MAX_VALUE));
    assertEquals(0, crawl(this::fetch, Integer.MAX_VALUE));
    assertEquals(PAGES, visits.size());
    assertEquals(Set.of(1), Set.copyOf(visits.values()));
  }

  @Test
  void crashBetweenCheckpointsLosesNoPage() throws Exception {
    Function<URI, List<URI>> failing =
        page -> {
          if (visits.size() > PAGES / 2) {
            throw new IllegalStateException("the connection is down");
          }
          return fetch(page);
        };
    assertThrows(ExecutionException.class, () -> crawl(failing, Integer.MAX_VALUE));
    assertTrue(crawl(this::fetch, Integer.MAX_VALUE) < PAGES, "it started over");
    assertEquals(PAGES, visits.size());
  }

  @Test
  void mainFetchesTheWholeWeb() throws Throwable {
    long[] figures = Figures.printedBy(() -> Crawler.main(new String[0]));
    assertEquals(50_000, figures[0] + figures[1]);
  }
}
