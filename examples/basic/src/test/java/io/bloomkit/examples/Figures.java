package io.bloomkit.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.testing.Significance;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.regex.Pattern;
import org.junit.jupiter.api.function.Executable;

/** Reads and checks the figures that the examples report. */
final class Figures {
  private Figures() {}

  /** Returns the numbers that a program prints, in order. */
  static long[] printedBy(Executable program) throws Throwable {
    PrintStream original = System.out;
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true, UTF_8));
    try {
      program.execute();
    } finally {
      System.setOut(original);
    }
    return Pattern.compile("\\b\\d+\\b")
        .matcher(output.toString(UTF_8))
        .results()
        .mapToLong(number -> Long.parseLong(number.group()))
        .toArray();
  }

  static void assertRateAtMost(double fpp, long falsePositives, long probes) {
    Significance.assertExplainedByChance(fpp, falsePositives, probes);
  }
}
