package io.bloomkit.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs the Java blocks of README.md and docs/*.md.
 *
 * <p>The blocks of a page form one method body, so later ones see the variables of earlier ones. It
 * runs in an empty folder with assertions on. {@link Program} lists what is imported, and a block
 * may open with more imports. A block that needs a server has {@code <!-- compile only -->} on the
 * line before it. One that needs a framework has {@code <!-- from FILE -->} there, and must quote
 * lines of that file, which its own module tests.
 */
class DocsTest {
  private static final Path ROOT =
      Path.of(System.getProperty("basedir", "")).toAbsolutePath().getParent().getParent();

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> snippetsWork() throws IOException {
    List<Page> pages = pages().stream().filter(page -> !page.blocks().isEmpty()).toList();
    assertFalse(pages.isEmpty(), "no Java block was found under " + ROOT);
    return Snippets.compile(pages, folder).stream()
        .filter(program -> !program.page.runnableCode().isEmpty())
        .map(program -> dynamicTest(program.page.name(), () -> Snippets.run(program, folder)));
  }

  @Test
  void excerptsQuoteTheirFiles() throws IOException {
    for (Page page : pages()) {
      for (Page.Excerpt excerpt : page.excerpts()) {
        List<String> source = Files.readAllLines(ROOT.resolve(excerpt.file()));
        assertEquals(
            List.of(), excerpt.missingFrom(source), page.name() + " misquotes " + excerpt.file());
      }
    }
  }

  private static List<Page> pages() throws IOException {
    List<Page> pages = new ArrayList<>();
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      Stream<Path> files =
          Stream.concat(
              top.filter(file -> file.endsWith("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")).sorted());
      for (Path file : files.toList()) {
        pages.add(Page.parse(ROOT.relativize(file).toString(), Files.readAllLines(file)));
      }
    }
    return pages;
  }
}
