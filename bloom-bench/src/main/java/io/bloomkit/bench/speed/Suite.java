package io.bloomkit.bench.speed;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The standard cross-sections of the matrix, each line written as the options that pick it. */
enum Suite {
  QUICK(
      """
      --size 1e5,1e7
      --key name
      --fpp 1e-4 --batch 1
      --variant counting --op lookup,put,remove
      --variant scalable --size 1e6 --growth 1000
      --variant mapped --op lookup
      --mixed
      --op merge,save,load --size 8e7
      --op create --size 100
      """),
  FULL(
      """
      --size 1e3,1e5,1e7,1e8
      --op lookup --size 1e5,1e7 --hits 50,100
      --size 1e5,1e7 --batch 1000
      --key name,url --size 1e5,1e7
      --key bytes,record
      --fpp 1e-4,1e-6 --size 1e5,1e7
      --fpp 1e-6 --op lookup --hits 100
      --mixed --key long,name
      --size 1e8 --threads 2
      --variant counting --op lookup,put,remove --size 1e5,1e7
      --variant scalable --size 1e6 --growth 10,1000
      --variant mapped --op lookup --size 1e5,1e7
      --variant guava_file --op lookup --batch 1 --size 1e5
      --op merge,save,load --size 8e7
      --op create --size 100
      """);

  private final String lines;

  Suite(String lines) {
    this.lines = lines;
  }

  List<Cell> cells() {
    return lines.lines().flatMap(Suite::pick).toList();
  }

  private static Stream<Cell> pick(String options) {
    Matrix matrix = new Matrix();
    new CommandLine(matrix).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options.split(" "));
    return matrix.cells().stream();
  }
}
