package io.bloomkit.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Visits each page of a web of unknown size once, on several threads. After a crash it goes on from
 * its last checkpoint. A false positive skips a page, so the rate is tight.
 */
public final class Crawler {
  private static final Funnel<CharSequence> URLS = Funnels.stringFunnel(UTF_8);
  private static final int THREADS = 4;
  private static final int PAGES_PER_CHECKPOINT = 2000;

  private final Path checkpoint;
  private final ScalableBloomFilter<String> seen;
  private final Queue<URI> frontier = new ConcurrentLinkedQueue<>();

  private Crawler(Path checkpoint, URI start) throws IOException {
    this.checkpoint = checkpoint;
    if (Files.exists(checkpoint)) {
      try (InputStream in = Files.newInputStream(checkpoint)) {
        seen = ScalableBloomFilter.readFrom(in, URLS); // stops at the filter's last byte
        new String(in.readAllBytes(), UTF_8).lines().map(URI::create).forEach(frontier::add);
      }
    } else {
      seen = ScalableBloomFilter.create(URLS, 1000, 1e-9);
      discover(start);
    }
  }

  /**
   * Starts or resumes a crawl, and returns the number of pages fetched. If a fetch throws, the next
   * call repeats the pages since the last checkpoint.
   *
   * @param web fetches a page and gives its links
   */
  static int crawl(Function<URI, List<URI>> web, URI start, Path checkpoint, int maxPages)
      throws IOException, InterruptedException, ExecutionException {
    Crawler crawler = new Crawler(checkpoint, start);
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      int fetched = 0;
      while (fetched < maxPages && !crawler.frontier.isEmpty()) {
        fetched += crawler.fetch(Math.min(PAGES_PER_CHECKPOINT, maxPages - fetched), web, pool);
        crawler.save();
      }
      return fetched;
    } finally {
      pool.shutdownNow();
    }
  }

  private int fetch(int maxPages, Function<URI, List<URI>> web, ExecutorService pool)
      throws InterruptedException, ExecutionException {
    List<Callable<Object>> visits = new ArrayList<>();
    while (visits.size() < maxPages && !frontier.isEmpty()) {
      URI page = frontier.remove();
      visits.add(Executors.callable(() -> web.apply(page).forEach(this::discover)));
    }
    for (Future<Object> visit : pool.invokeAll(visits)) {
      visit.get();
    }
    return visits.size();
  }

  private void discover(URI link) {
    // Of all the threads that find a link, at most one gets true.
    if (seen.put(link.toString())) {
      frontier.add(link);
    }
  }

  /** One file holds both: a filter newer than its frontier would hide the pages in between. */
  private void save() throws IOException {
    Path unfinished = checkpoint.resolveSibling(checkpoint.getFileName() + ".tmp");
    try (FileOutputStream out = new FileOutputStream(unfinished.toFile())) {
      seen.writeTo(out);
      out.write(String.join("\n", frontier.stream().map(URI::toString).toList()).getBytes(UTF_8));
      out.getFD().sync();
    }
    Files.move(unfinished, checkpoint, ATOMIC_MOVE);
  }

  /** A web in memory, where several links lead to each page. */
  static Function<URI, List<URI>> web(int pages) {
    return page -> {
      int n = Integer.parseInt(page.getPath().substring(1));
      return Stream.of(0, n / 2, n + 1, 2 * n, 2 * n + 1, 7 * n)
          .map(link -> page.resolve("/" + link % pages))
          .toList();
    };
  }

  public static void main(String[] args) throws Exception {
    URI start = URI.create("https://example.org/0");
    Path checkpoint = Files.createTempDirectory(Path.of(""), "crawl").resolve("checkpoint");
    int first = crawl(web(50_000), start, checkpoint, 20_000);
    System.out.printf("Stopped after %d pages.%n", first);
    int rest = crawl(web(50_000), start, checkpoint, Integer.MAX_VALUE);
    System.out.printf(
        "Resumed and fetched the other %d. The checkpoint takes %d bytes.%n",
        rest, Files.size(checkpoint));
  }
}
