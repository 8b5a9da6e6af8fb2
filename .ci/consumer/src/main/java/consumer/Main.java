package consumer;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomQuery;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.StandardBloomFilter;
import io.bloomkit.counting.CountingBloomFilter;
import io.bloomkit.scalable.ExpiringBloomFilter;
import io.bloomkit.scalable.ScalableBloomFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Uses every variant as another project would, through all that a module could block. */
public final class Main {
  private static final Funnel<CharSequence> TEXT = Funnels.textFunnel();
  private static final List<String> KEYS = IntStream.range(0, 1000).mapToObj(i -> "k" + i).toList();

  private Main() {}

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    List<BloomFilter<String>> filters =
        List.of(
            BloomFilter.create(TEXT, KEYS.size(), 1e-6),
            CountingBloomFilter.create(TEXT, KEYS.size(), 1e-6),
            ScalableBloomFilter.create(TEXT, 10, 1e-6),
            ExpiringBloomFilter.create(TEXT, Duration.ofDays(1), KEYS.size(), 1e-6));
    Path file = Path.of("keys.bloom");
    for (BloomFilter<String> filter : filters) {
      filter.putEach(KEYS);
      filter.saveTo(file);
      check(filter);
      check(copyOf(FilterFiles.read(file, TEXT)));
      check(FilterFiles.map(file, TEXT));
      check(serializedAndBack(filter));
    }
    System.out.println(filters.size() + " variants work");
  }

  private static void check(BloomQuery<String> filter) {
    if (!KEYS.stream().allMatch(filter::mightContain) || filter.mightContain("absent")) {
      throw new AssertionError("wrong answers from " + filter);
    }
  }

  /** A cast to a sealed type must not make the compiler ask for Kryo, which is absent here. */
  private static BloomQuery<String> copyOf(BloomQuery<String> filter) {
    if (filter instanceof StandardBloomFilter<String> standard) {
      return standard.copy();
    } else if (filter instanceof CountingBloomFilter<String> counting) {
      return counting.copy();
    } else if (filter instanceof ScalableBloomFilter<String> scalable) {
      return scalable.copy();
    }
    return ((ExpiringBloomFilter<String>) filter).copy();
  }

  @SuppressWarnings("unchecked") // It reads what it has just written.
  private static BloomQuery<String> serializedAndBack(BloomFilter<String> filter)
      throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(filter);
    }
    return (BloomQuery<String>)
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
