package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Row;
import io.bloomkit.stats.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sorts rows into groups, and keeps their order. */
final class Groups {
  private Groups() {}

  static <K> Map<K, List<Row>> of(List<Row> rows, Function<Row, K> key) {
    return rows.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  static Map<String, List<Row>> bySubject(List<Row> rows) {
    return of(rows, row -> row.setting().subject());
  }

  static List<Row> with(Verdict verdict, List<Row> rows) {
    return rows.stream().filter(row -> row.verdict() == verdict).toList();
  }
}
