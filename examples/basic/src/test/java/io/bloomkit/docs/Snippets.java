package io.bloomkit.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** Compiles pages together, and runs each in a JVM and a working folder of its own. */
final class Snippets {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final int TIME_LIMIT_SECONDS = 120;

  private Snippets() {}

  /** Fails with the page and line of every error. */
  static List<Program> compile(List<Page> pages, Path folder) {
    List<Program> programs =
        IntStream.range(0, pages.size())
            .mapToObj(i -> new Program(pages.get(i), "Page" + i))
            .toList();
    List<String> options =
        List.of("--release", "17", "-proc:none", "-cp", CLASS_PATH, "-d", folder.toString());
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    boolean compiled =
        programs.isEmpty()
            || ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, found, options, null, programs)
                .call();
    assertTrue(
        compiled,
        () ->
            found.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(Snippets::describe)
                .distinct()
                .collect(joining("\n")));
    return programs;
  }

  private static String describe(Diagnostic<? extends JavaFileObject> error) {
    String place =
        error.getSource() instanceof Program program ? program.place(error.getLineNumber()) : "";
    return place + ": " + error.getMessage(Locale.ROOT);
  }

  /** Returns the output, or fails with a stack trace that points into the page. */
  static String run(Program program, Path folder) throws IOException, InterruptedException {
    Path log = folder.resolve(program.className + ".log");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-ea", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", folder + File.pathSeparator + CLASS_PATH, program.className));
    Process process =
        new ProcessBuilder(command)
            .directory(Files.createDirectory(folder.resolve(program.className)).toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      process.getOutputStream().close();
      assertTrue(
          process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS),
          program.page.name() + " did not end in " + TIME_LIMIT_SECONDS + " seconds");
    } finally {
      process.destroyForcibly();
    }
    String output = program.withPlaces(new String(Files.readAllBytes(log), UTF_8));
    assertTrue(process.exitValue() == 0, program.page.name() + " failed:\n" + output);
    return output;
  }
}
