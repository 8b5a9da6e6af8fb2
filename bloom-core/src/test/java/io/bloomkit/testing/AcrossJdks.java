package io.bloomkit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.BloomFilter;
import io.bloomkit.BloomView;
import io.bloomkit.FilterFiles;
import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Run by .ci/check-jdks: "write FOLDER" under one JDK, and then "read FOLDER" under another. */
public final class AcrossJdks {
  private static final List<Funnel<CharSequence>> FUNNELS =
      List.of(
          Funnels.textFunnel(),
          Funnels.caselessFunnel(),
          Funnels.columnFunnel(),
          Funnels.stringFunnel(UTF_8),
          Released.RECORD);

  private AcrossJdks() {}

  public static void main(String[] args) throws IOException {
    // The number keeps keys apart, so that one cannot stand in for another that was lost.
    List<String> keys =
        IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
            .filter(c -> c >> 16 < 4 || c >> 16 > 13) // Unicode leaves planes 4 to 13 empty.
            .mapToObj(c -> c + "a" + Character.toString(c) + "\u0307\u0323")
            .toList();
    boolean whole = true;
    for (int i = 0; i < FUNNELS.size(); i++) {
      Funnel<CharSequence> funnel = FUNNELS.get(i);
      Path file = Path.of(args[1], i + ".bloom");
      if (args[0].equals("write")) {
        BloomFilter<String> filter = BloomFilter.create(funnel, keys.size(), 1e-6);
        filter.putEach(keys);
        filter.saveTo(file);
      } else {
        BloomView<String> filter = FilterFiles.read(file, funnel);
        int lost = keys.size() - filter.mightContainEach(keys, new boolean[keys.size()]);
        System.out.printf(
            "JDK %d, %s: %d of %d keys lost%n",
            Runtime.version().feature(), funnel.id(), lost, keys.size());
        whole &= lost == 0;
      }
    }
    System.exit(whole ? 0 : 1);
  }
}
