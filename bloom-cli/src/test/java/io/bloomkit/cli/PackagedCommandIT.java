package io.bloomkit.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
    Files.copy(Path.of("../bin/bloom"), tools.resolve("bloom"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createSymbolicLink(folder.resolve("bloom"), tools.resolve("bloom"));
    shell("./bloom --version").refused("bloom-cli.jar is missing");
    Files.copy(Path.of("target/bloom-cli.jar"), tools.resolve("bloom-cli.jar"));
    Files.copy(Path.of("../samples/usernames.txt"), folder.resolve("names.txt"));

    assertTrue(shell("./bloom --version").ok().matches("bloom \\d+\\.\\d+\\.\\d+.*\n"));
    shell("./bloom build names.txt -o users.bloom --variant scalable --fpp 1e-9").ok();
    shell("./bloom add users.bloom $'zo\\xc3\\xab'").ok();
    assertEquals(
        "maybe\tadmin\nno\tnobody-has-this\nmaybe\tzoë\n",
        shell(
                "printf 'zo\\xc3\\xab' | \"$JAVA_HOME/bin/java\" -jar 'my tools/bloom-cli.jar'"
                    + " query users.bloom admin nobody-has-this --from -")
            .ok());
    shell("JAVA_OPTS=-Xmx2gigs ./bloom query users.bloom admin").refused("JAVA_OPTS");
  }
}
