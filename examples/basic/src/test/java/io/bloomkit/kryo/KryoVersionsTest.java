package io.bloomkit.kryo;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Runs {@link KryoChecks} on each Kryo, in a class loader that has its own copy of the library. */
class KryoVersionsTest {
  private static final Path JARS = Path.of(System.getProperty("basedir", ""), "target", "kryo");
  private static final String JOB_CLASS = "io.bloomkit.kryo.JobFunnels";

  private final List<URLClassLoader> loaders = new ArrayList<>();

  @TestFactory
  List<DynamicNode> filtersSurviveKryo() throws Exception {
    return List.of(
        checksOn("kryo-2.24.0.jar"), // Flink 1
        checksOn("kryo-shaded-4.0.3.jar"), // Spark
        checksOn("kryo-5.6.2.jar")); // Flink 2
  }

  @AfterEach
  void closeLoaders() throws IOException {
    for (URLClassLoader loader : loaders) {
      loader.close();
    }
  }

  private DynamicNode checksOn(String jar) throws Exception {
    URL kryo = url(JARS.resolve(jar));
    List<URL> path = new ArrayList<>(List.of(kryo, url(JARS.resolve("reflectasm-1.11.9.jar"))));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!new File(entry).getName().startsWith("kryo")) {
        path.add(url(Path.of(entry)));
      }
    }
    URLClassLoader framework = new FrameworkLoader(path.toArray(URL[]::new));
    URLClassLoader job = new URLClassLoader(new URL[] {origin(getClass())}, framework);
    loaders.addAll(List.of(framework, job));
    assertEquals(kryo, origin(framework.loadClass("com.esotericsoftware.kryo.Kryo")));

    Object checks =
        framework
            .loadClass(KryoChecks.class.getName())
            .getMethod("all", Class.class, String.class)
            .invoke(null, job.loadClass(JOB_CLASS), jar.replace(".jar", ".kryo"));
    return dynamicContainer(jar, ((Stream<?>) checks).map(DynamicNode.class::cast));
  }

  private static URL url(Path path) throws MalformedURLException {
    return path.toUri().toURL();
  }

  private static URL origin(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  /** Shares only JUnit with the test. Like the loader of Flink or Spark, it cannot see the job. */
  private static final class FrameworkLoader extends URLClassLoader {
    FrameworkLoader(URL[] path) {
      super(path, getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (name.startsWith(JOB_CLASS)) {
        throw new ClassNotFoundException(name);
      }
      return name.startsWith("org.junit.") || name.startsWith("org.opentest4j.")
          ? Class.forName(name)
          : super.findClass(name);
    }
  }
}
