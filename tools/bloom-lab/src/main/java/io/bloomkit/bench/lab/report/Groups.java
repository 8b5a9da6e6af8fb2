package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Row;
import io.bloomkit.stats.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Sorts rows or figures into groups, and keeps their order. */
final class Groups {
  private Groups() {}

  static <T, K> Map<K, List<T>> of(List<T> items, Function<T, K> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  static List<Row> with(Verdict verdict, List<Row> rows) {
    return rows.stream().filter(row -> row.verdict() == verdict).toList();
  }
}
