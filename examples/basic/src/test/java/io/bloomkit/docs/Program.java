package io.bloomkit.docs;

import static java.util.stream.Collectors.joining;

import io.bloomkit.docs.Page.Line;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.SimpleJavaFileObject;

/**
 * A page as a class. One method has all of its blocks and is only compiled; {@code main} has those
 * that run.
 */
final class Program extends SimpleJavaFileObject {
  private static final String IMPORTS =
      """
      import static java.nio.charset.StandardCharsets.*;
      import io.bloomkit.*;
      import io.bloomkit.counting.*;
      import io.bloomkit.interop.*;
      import io.bloomkit.redis.*;
      import io.bloomkit.scalable.*;
      import java.io.*;
      import java.nio.file.*;
      import java.util.*;
      import java.util.function.*;
      """;

  final Page page;
  final String className;
  private final List<Line> source = new ArrayList<>();

  Program(Page page, String className) {
    super(URI.create("page:///" + className + ".java"), Kind.SOURCE);
    this.page = page;
    this.className = className;
    IMPORTS.lines().forEach(this::addScaffold);
    page.code().stream().filter(Line::isImport).forEach(source::add);
    addScaffold("class " + className + " {");
    addMethod("static void everyBlock()", page.code());
    addMethod("public static void main(String[] $args)", page.runnableCode());
    addScaffold("}");
  }

  private void addMethod(String signature, List<Line> code) {
    addScaffold(signature + " throws Exception {");
    code.stream().filter(line -> !line.isImport()).forEach(source::add);
    addScaffold("}");
  }

  /** A fault that shows here, such as a missing brace, belongs to the code before it. */
  private void addScaffold(String text) {
    source.add(new Line(source.isEmpty() ? 1 : source.get(source.size() - 1).number(), text));
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) {
    return source.stream().map(Line::text).collect(joining("\n"));
  }

  /** Returns "page:line" for a line of this class. */
  String place(long sourceLine) {
    return page.name() + ":" + source.get((int) Math.max(1, sourceLine) - 1).number();
  }

  /** Makes the stack traces in this class's output point into the page. */
  String withPlaces(String output) {
    return Pattern.compile(className + "\\.java:(\\d+)")
        .matcher(output)
        .replaceAll(frame -> Matcher.quoteReplacement(place(Long.parseLong(frame.group(1)))));
  }
}
