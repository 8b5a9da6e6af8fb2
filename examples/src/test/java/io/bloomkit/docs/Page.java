package io.bloomkit.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Java blocks of one Markdown page. */
record Page(String name, List<Block> blocks) {
  private static final String COMPILE_ONLY = "<!-- compile only -->";
  private static final Pattern OPENING_FENCE = Pattern.compile("(`{3,})\\s*([^`\\s]*)[^`]*");

  /** A line of code, and its number in the page. */
  record Line(int number, String text) {
    boolean isImport() {
      return text.strip().startsWith("import ");
    }
  }

  record Block(List<Line> lines, boolean runs) {}

  static Page parse(String name, List<String> lines) {
    List<Block> blocks = new ArrayList<>();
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
      if (fence.group(2).equals("java")) {
        boolean marked = opening > 0 && lines.get(opening - 1).strip().equals(COMPILE_ONLY);
        blocks.add(new Block(code, !marked));
      }
    }
    return new Page(name, blocks);
  }

  List<Line> code() {
    return blocks.stream().flatMap(block -> block.lines().stream()).toList();
  }

  List<Line> runnableCode() {
    return blocks.stream().filter(Block::runs).flatMap(block -> block.lines().stream()).toList();
  }

  boolean needsSpark() {
    return code().stream().anyMatch(line -> line.text().contains("org.apache.spark."));
  }
}
