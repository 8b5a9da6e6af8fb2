package io.bloomkit.bench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.BloomFilter;
import io.bloomkit.Funnels;
import io.bloomkit.redis.RedisFilters;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Times both clients in alternation, on one thread and the same string keys. */
@Command(
    name = "redis",
    sortOptions = false,
    showDefaultValues = true,
    description = "Times the shared filter beside Redisson's, on a server that it starts itself.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RedisSpeed implements Callable<Integer> {
  private static final int WARM_UP_ROUNDS = 5;
  private static final int SINGLE_CALLS = 2000;
  private static final int BATCH = 1000;
  private static final int BATCHES = 10;

  @Spec CommandSpec spec;

  @Option(names = "--server", paramLabel = "PROGRAM", description = "The server to start.")
  String program = "redis-server";

  @Option(names = "--n", paramLabel = "N", description = "The capacity.")
  long capacity = 1_000_000;

  @Option(names = "--p", paramLabel = "P", description = "The requested rate.")
  double fpp = 0.01;

  @Option(names = "--rounds", paramLabel = "R", description = "Timed rounds of each case.")
  int rounds = 15;

  private record Case(
      String name,
      int calls,
      int keysPerCall,
      Consumer<List<String>> ours,
      Consumer<List<String>> theirs) {}

  @Override
  public Integer call() throws IOException {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds is " + rounds + ", but must be at least 1");
    }
    try (OwnServer server = OwnServer.start(program);
        RedisFilters redis = RedisFilters.connect(server.address())) {
      BloomFilter<String> ours = redis.create("ours", Funnels.stringFunnel(UTF_8), capacity, fpp);
      Config config = new Config();
      config.useSingleServer().setAddress(server.address().toString());
      RedissonClient redisson = Redisson.create(config);
      try {
        RBloomFilter<String> theirs = redisson.getBloomFilter("theirs", StringCodec.INSTANCE);
        theirs.tryInit(capacity, fpp);
        compare(ours, theirs);
      } finally {
        redisson.shutdown();
      }
    }
    return 0;
  }

  private void compare(BloomFilter<String> ours, RBloomFilter<String> theirs) {
    boolean[] answers = new boolean[BATCH];
    print(
        "%-24s %12s %12s %7s  %s",
        "microseconds per key", "bloomkit", "Redisson", "ratio", "quartiles");
    for (Case timed :
        List.of(
            new Case("put", SINGLE_CALLS, 1, k -> ours.put(k.get(0)), k -> theirs.add(k.get(0))),
            new Case(
                "lookup",
                SINGLE_CALLS,
                1,
                k -> ours.mightContain(k.get(0)),
                k -> theirs.contains(k.get(0))),
            new Case("put, batches of " + BATCH, BATCHES, BATCH, ours::putEach, theirs::add),
            new Case(
                "lookup, batches of " + BATCH,
                BATCHES,
                BATCH,
                k -> ours.mightContainEach(k, answers),
                theirs::contains))) {
      run(timed);
    }
  }

  private void run(Case timed) {
    DescriptiveStatistics ours = new DescriptiveStatistics();
    DescriptiveStatistics theirs = new DescriptiveStatistics();
    DescriptiveStatistics ratios = new DescriptiveStatistics();
    for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
      List<String> keys = keys(timed, round);
      double our = microsPerKey(timed.ours, keys, timed.keysPerCall);
      double their = microsPerKey(timed.theirs, keys, timed.keysPerCall);
      if (round >= 0) {
        ours.addValue(our);
        theirs.addValue(their);
        ratios.addValue(their / our);
      }
    }
    print(
        "%-24s %12.2f %12.2f %6.2fx  %.2f-%.2f",
        timed.name,
        ours.getPercentile(50),
        theirs.getPercentile(50),
        ratios.getPercentile(50),
        ratios.getPercentile(25),
        ratios.getPercentile(75));
  }

  /** Every put is of a new key, and every second lookup is of a key that was put. */
  private static List<String> keys(Case timed, int round) {
    String stem = "user:" + timed.keysPerCall + ":" + round + ":";
    return IntStream.range(0, timed.calls * timed.keysPerCall)
        .mapToObj(i -> stem + i + (i % 2 == 0 ? "" : timed.name.substring(0, 1)))
        .toList();
  }

  private static double microsPerKey(Consumer<List<String>> call, List<String> keys, int step) {
    long start = System.nanoTime();
    for (int from = 0; from < keys.size(); from += step) {
      call.accept(keys.subList(from, from + step));
    }
    return (double) (System.nanoTime() - start) / 1000 / keys.size();
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... values) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(String.format(Locale.ROOT, format, values));
    out.flush();
  }
}
