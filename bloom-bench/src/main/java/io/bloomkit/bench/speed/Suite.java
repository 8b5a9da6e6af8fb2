package io.bloomkit.bench.speed;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The standard cross-sections of the matrix, each line written as the options that pick it. */
enum Suite {
  QUICK(
      """
      --size 1e5,1e7
      --key word
      --fpp 1e-6 --op put --batch 1
      --op put_and_count
      --variant counting --op lookup,put,remove --batch 1
      --variant scalable --size 1e6 --growth 1000 --batch 1
      --variant expiring --batch 1
      --op merge --size 8e7
      """),
  /** Includes the quick one. */
  FULL(
      QUICK.lines
          + """
      --size 1e3,1e8
      --op lookup --hits 50,100
      --key name,email,url,bytes,record
      --key word --size 1e7
      --fpp 1e-4,1e-6
      --mixed --key long,word
      --op put --size 1e5,1e8 --threads 2
      --op put_and_count --size 1e7
      --variant counting --op lookup,put,remove --size 1e5,1e7
      --variant scalable --size 1e6 --growth 1000
      --variant expiring
      --variant mapped --op lookup
      --variant guava_file --op lookup --batch 1
      --variant guard --op lookup --batch 1
      --op save,load --size 8e7
      --op create --size 100
      --op update --size 20
      """);

  private final String lines;

  Suite(String lines) {
    this.lines = lines;
  }

  List<Cell> cells() {
    return lines.lines().flatMap(Suite::pick).distinct().toList();
  }

  private static Stream<Cell> pick(String options) {
    Matrix matrix = new Matrix();
    new CommandLine(matrix).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(options.split(" "));
    return matrix.cells().stream();
  }
}
