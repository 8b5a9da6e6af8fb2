package io.bloomkit.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

class PackageFlowTest {
  /** The empty name is the package of the base classes. */
  private static final List<String> FLOW = List.of(".hash", ".layout", ".table", ".format", "");

  private static final Pattern USE =
      Pattern.compile("io.bloomkit.internal(\\S*) +-> io.bloomkit.internal(\\S*)");

  @Test
  void eachPackageUsesOnlyThoseBeforeIt() {
    StringWriter report = new StringWriter();
    PrintWriter out = new PrintWriter(report, true);
    String classes = "target/classes/io/bloomkit/internal";
    assertEquals(
        0, ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, classes), report::toString);
    List<MatchResult> uses = USE.matcher(report.toString()).results().toList();
    assertFalse(uses.isEmpty(), report::toString);
    for (MatchResult use : uses) {
      int used = FLOW.indexOf(use.group(2));
      assertTrue(used >= 0 && used < FLOW.indexOf(use.group(1)), use.group());
    }
  }
}
