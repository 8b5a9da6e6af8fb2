package io.bloomkit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;

/** What a run of the command left behind. */
record Result(int status, String out, String err) {
  /** Closes the input of a process, and waits for its end. */
  static Result of(Process process) throws IOException, InterruptedException {
    process.getOutputStream().close();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out, err);
  }

  /** Checks for success, and returns the output. */
  String ok() {
    assertEquals("", err);
    assertEquals(0, status);
    return out;
  }

  /** Checks the status and one line on standard error, and returns the output. */
  String noted(int expectedStatus, String... parts) {
    assertEquals(expectedStatus, status, out + err);
    assertEquals(1, err.lines().count(), err);
    assertTrue(err.startsWith("bloom: "), err);
    assertFalse(err.contains("Exception"), err);
    for (String part : parts) {
      assertTrue(err.contains(part), () -> err + " lacks " + part);
    }
    return out;
  }

  /** Checks for status 2 and one worded line that holds every part. */
  void refused(String... parts) {
    noted(2, parts);
  }
}
