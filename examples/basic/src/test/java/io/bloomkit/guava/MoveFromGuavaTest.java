package io.bloomkit.guava;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Checks that code for Guava needs only new imports, apart from what docs/guava.md lists. */
class MoveFromGuavaTest {
  private static final Path MODULE = Path.of(System.getProperty("basedir", ""));

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> programWorksOnGuava() throws ReflectiveOperationException {
    return testsOf(GuavaProgram.class);
  }

  @TestFactory
  Stream<DynamicTest> programWorksWithOnlyItsImportsChanged() throws Exception {
    String source =
        Files.readString(MODULE.resolve("src/test/java/io/bloomkit/guava/GuavaProgram.java"))
            .replace("import com.google.common.hash.", "import io.bloomkit.")
            // Under its own name, the class loader would find the original.
            .replace("package io.bloomkit.guava;", "package moved;");
    assertFalse(source.contains("com.google"));
    Path file = Files.writeString(folder.resolve("GuavaProgram.java"), source);

    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    String[] arguments = {
      "-proc:none",
      "-encoding",
      "UTF-8",
      "-cp",
      System.getProperty("java.class.path"),
      "-d",
      folder.toString(),
      file.toString()
    };
    int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments);
    assertEquals(0, status, errors.toString(StandardCharsets.UTF_8));

    URL[] classes = {folder.toUri().toURL()};
    return testsOf(
        new URLClassLoader(classes, getClass().getClassLoader()).loadClass("moved.GuavaProgram"));
  }

  @Test
  void pageNamesEveryMethodOfGuavaThatIsMissingHere() throws IOException {
    String page = Files.readString(MODULE.resolve("../../docs/guava.md"));
    Set<String> ours =
        publicMethods(
                io.bloomkit.BloomFilter.class,
                io.bloomkit.Funnel.class,
                io.bloomkit.Funnels.class,
                io.bloomkit.PrimitiveSink.class)
            .map(MoveFromGuavaTest::nameAndArity)
            .collect(Collectors.toSet());
    List<Method> missing =
        publicMethods(
                com.google.common.hash.BloomFilter.class,
                com.google.common.hash.Funnel.class,
                com.google.common.hash.Funnels.class,
                com.google.common.hash.PrimitiveSink.class)
            .filter(method -> !ours.contains(nameAndArity(method)))
            .toList();
    assertFalse(missing.isEmpty());
    for (Method method : missing) {
      assertTrue(
          page.lines()
              .filter(line -> line.startsWith("| "))
              .anyMatch(row -> row.split("\\|", -1)[1].contains(method.getName())),
          "docs/guava.md does not list " + method);
    }
  }

  private static Stream<Method> publicMethods(Class<?>... types) {
    return Arrays.stream(types).flatMap(type -> Arrays.stream(type.getMethods()));
  }

  private static String nameAndArity(Method method) {
    return method.getName() + "/" + method.getParameterCount();
  }

  private static Stream<DynamicTest> testsOf(Class<?> program) throws ReflectiveOperationException {
    Object instance = program.getConstructor().newInstance();
    return Arrays.stream(program.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .sorted(Comparator.comparing(Method::getName))
        .map(
            method ->
                dynamicTest(
                    method.getName(),
                    () -> MethodHandles.publicLookup().unreflect(method).invoke(instance)));
  }
}
