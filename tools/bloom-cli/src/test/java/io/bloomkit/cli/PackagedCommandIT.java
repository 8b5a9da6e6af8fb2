package io.bloomkit.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs after packaging, on copies of the jar and the launcher. */
@Timeout(120)
@DisabledOnOs(OS.WINDOWS)
class PackagedCommandIT {
  @TempDir Path folder;

  private Result shell(String script) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("bash", "-c", script).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("LC_ALL", "C");
    return Result.of(builder.start());
  }

  @Test
  void copiedElsewhere_buildsAndQueries() throws Exception {
    Path tools = Files.createDirectory(folder.resolve("my tools"));
    Files.copy(
        Path.of("../../bin/bloom"), tools.resolve("bloom"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createSymbolicLink(folder.resolve("bloom"), tools.resolve("bloom"));
    shell("./bloom --version").refused("bloom-cli.jar is missing");
    Files.copy(Path.of("target/bloom-cli.jar"), tools.resolve("bloom-cli.jar"));
    Files.copy(Path.of("../../samples/usernames.txt"), folder.resolve("names.txt"));

    assertTrue(shell("./bloom --version").ok().matches("bloom \\d+\\.\\d+\\.\\d+.*\n"));
    shell("./bloom build names.txt -o users.bloom --variant scalable --fpp 1e-9").ok();
    shell("./bloom add users.bloom $'zo\\xc3\\xab'").ok();
    assertEquals(
        "maybe\tadmin\nno\tnobody-has-this\nmaybe\tzoë\n",
        shell(
                "printf 'zo\\xc3\\xab' | \"$JAVA_HOME/bin/java\" -jar 'my tools/bloom-cli.jar'"
                    + " query users.bloom admin nobody-has-this --from -")
            .ok());
    shell("JAVA_OPTS=-Xmx2gigs ./bloom info users.bloom").refused("JAVA_OPTS");
  }

  private void install() throws Exception {
    Files.copy(
        Path.of("../../bin/bloom"), folder.resolve("bloom"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.copy(Path.of("target/bloom-cli.jar"), folder.resolve("bloom-cli.jar"));
    shell("echo a > list; gzip < list | ./bloom build - -o f --column 1").ok();
  }

  @Test
  void query_exitsWithOneOnlyIfNoKeyIsPresent() throws Exception {
    install();
    assertEquals(new Result(0, "maybe\ta\n", ""), shell("./bloom query f < list"));
    assertEquals(new Result(1, "no\tb\n", ""), shell("./bloom query f b"));
    for (String cause : List.of("JAVA_TOOL_OPTIONS=-Xmx1k", "echo > bloom-cli.jar;")) {
      Result result = shell(cause + " ./bloom query f a");
      assertEquals(2, result.status(), cause);
      assertTrue(result.err().contains("bloom: Java failed"), result.err());
    }
  }

  @Test
  void query_thatIsTerminated_takesItsJvmAlong() throws Exception {
    install();
    // The output ends only when the JVM has gone, since its input stays open.
    String script =
        "mkfifo in out; ./bloom query f <in >out & exec 3>in 4<out; echo a >&3; read -r line <&4;"
            + " kill $!; cat <&4; wait $!; echo $line $?";
    assertEquals("maybe a 143\n", shell(script).out());
  }

  @Test
  void inputThatIsClosedOrIsTheOutput_isRefused() throws Exception {
    install();
    shell("./bloom query f <&-").refused("Standard input is closed");
    shell("./bloom query f --from list >> list").refused("list is also the output");
    shell("./bloom dedupe < list >> list").refused("is also the output");
    shell("./bloom build - -o list < list").refused("not a bloomkit filter");
    assertEquals("a\n", Files.readString(folder.resolve("list")));
  }
}
