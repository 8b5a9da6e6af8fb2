package io.bloomkit.docs;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Java blocks of one Markdown page. */
record Page(String name, List<Block> blocks, List<Excerpt> excerpts) {
  private static final String COMPILE_ONLY = "<!-- compile only -->";
  private static final Pattern FROM_FILE = Pattern.compile("<!-- from (\\S+) -->");
  private static final Pattern OPENING_FENCE = Pattern.compile("(`{3,})\\s*([^`\\s]*)[^`]*");

  /** A line of code, and its number in the page. */
  record Line(int number, String text) {
    boolean isImport() {
      return text.strip().startsWith("import ");
    }
  }

  record Block(List<Line> lines, boolean runs) {}

  /** A block that quotes a tested source file, whose path starts at the project's root. */
  record Excerpt(String file, List<Line> lines) {
    /** Returns the lines that the source does not have in this order, apart from indentation. */
    List<Line> missingFrom(List<String> source) {
      Iterator<String> rest = source.iterator();
      return lines.stream()
          .filter(line -> !line.text().isBlank())
          .dropWhile(line -> skipPast(rest, line.text().strip()))
          .toList();
    }

    private static boolean skipPast(Iterator<String> source, String wanted) {
      while (source.hasNext()) {
        if (source.next().strip().equals(wanted)) {
          return true;
        }
      }
      return false;
    }
  }

  static Page parse(String name, List<String> lines) {
    List<Block> blocks = new ArrayList<>();
    List<Excerpt> excerpts = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      Matcher fence = OPENING_FENCE.matcher(lines.get(i).strip());
      if (!fence.matches()) {
        continue;
      }
      int opening = i;
      List<Line> code = new ArrayList<>();
      while (++i < lines.size() && !lines.get(i).strip().equals(fence.group(1))) {
        code.add(new Line(i + 1, lines.get(i)));
      }
      if (i == lines.size()) {
        throw new AssertionError(name + ":" + (opening + 1) + ": this block is never closed");
      }
      String marker = opening > 0 ? lines.get(opening - 1).strip() : "";
      Matcher source = FROM_FILE.matcher(marker);
      if (source.matches()) {
        excerpts.add(new Excerpt(source.group(1), code));
      } else if (fence.group(2).equals("java")) {
        blocks.add(new Block(code, !marker.equals(COMPILE_ONLY)));
      }
    }
    return new Page(name, blocks, excerpts);
  }

  List<Line> code() {
    return blocks.stream().flatMap(block -> block.lines().stream()).toList();
  }

  List<Line> runnableCode() {
    return blocks.stream().filter(Block::runs).flatMap(block -> block.lines().stream()).toList();
  }
}
