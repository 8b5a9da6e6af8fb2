package io.bloomkit.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that the check of the docs runs what it should, and can fail. */
class SnippetsTest {
  @TempDir Path folder;

  private String run(String markdown) throws Exception {
    Page page = Page.parse("page.md", markdown.lines().toList());
    return Snippets.run(Snippets.compile(List.of(page), folder).get(0), folder);
  }

  private void assertFailsAt(int line, String markdown) {
    String message = assertThrows(AssertionError.class, () -> run(markdown)).getMessage();
    assertTrue(message.matches("(?s).*page\\.md:" + line + "\\b.*"), message);
  }

  @Test
  void blocksShareVariablesAndAnEmptyFolder() throws Exception {
    String page =
        """
        ```java
        int files = new File(".").list().length;
        ```
        ```sh
        not Java
        ```
        <!-- compile only -->
        ```java
        System.out.print("never" + files);
        ```
        - In a list:
          ```java
          import java.time.Duration;

          System.out.print(Duration.ofDays(files) + " " + Funnels.longFunnel().id());
          ```
        """;
    assertEquals("PT0S long", run(page));
  }

  @Test
  void compileErrorNamesItsLine() {
    assertFailsAt(4, "<!-- compile only -->\n```java\nint a = 1;\nint b = c;\n```");
  }

  @Test
  void failureAtRunTimeNamesItsLine() {
    assertFailsAt(
        5, "# Title\n```java\nimport java.time.Duration;\nint a = 1;\nassert a == 2;\n```");
  }

  @Test
  void excerptMustHaveTheLinesOfItsFileInOrder() {
    Page page = Page.parse("page.md", List.of("<!-- from A.java -->", "```java", "a", "c", "```"));
    Page.Excerpt excerpt = page.excerpts().get(0);
    assertEquals(List.of(), page.blocks());
    assertEquals(List.of(), excerpt.missingFrom(List.of("  a", "b", "c")));
    assertEquals(List.of(new Page.Line(4, "c")), excerpt.missingFrom(List.of("c", "a")));
  }

  @Test
  void unclosedBlockNamesItsLine() {
    assertFailsAt(2, "# Title\n```java\nint a = 1;");
  }
}
