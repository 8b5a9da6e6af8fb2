package io.bloomkit.bench.speed;

import io.bloomkit.bench.speed.subjects.KeyType;
import io.bloomkit.bench.speed.subjects.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The options that pick cells. Every combination that makes sense is one cell. */
final class Matrix {
  @Option(
      names = "--variant",
      split = ",",
      paramLabel = "NAME",
      description =
          "standard (default), classic, counting, scalable, expiring, mapped, guava_file or guard.")
  List<Library> variants = List.of(Library.STANDARD);

  @Option(
      names = "--op",
      split = ",",
      paramLabel = "OP",
      description =
          "put and lookup (default), remove, put_and_count, merge, save, load, create or update.")
  List<Operation> operations = List.of(Operation.LOOKUP, Operation.PUT);

  @Option(
      names = "--batch",
      split = ",",
      paramLabel = "N",
      description = "Keys in each call (default: 1,1000).")
  List<Integer> batches = List.of(1, 1000);

  @Option(
      names = "--key",
      split = ",",
      paramLabel = "TYPE",
      description = "long (default), name, word, email, url, bytes or record.")
  List<KeyType> types = List.of(KeyType.LONG);

  @Option(
      names = "--size",
      split = ",",
      paramLabel = "N",
      description = "Keys, up to 1e8 (default: 1e5).")
  List<Double> sizes = List.of(1e5);

  @Option(names = "--fpp", split = ",", paramLabel = "P", description = "Rates (default: 0.01).")
  List<Double> rates = List.of(0.01);

  @Option(
      names = "--hits",
      split = ",",
      paramLabel = "PERCENT",
      description = "Lookups of members (default: 0).")
  List<Integer> hitPercents = List.of(0);

  @Option(
      names = "--growth",
      split = ",",
      paramLabel = "FOLD",
      description = "How far a scalable filter has grown (default: 10).")
  List<Integer> growths = List.of(10);

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads on one filter, compared with one thread.")
  int threads = 1;

  @Option(names = "--mixed", description = "Use all variants, rates and funnels in the JVM first.")
  boolean mixed;

  List<Cell> cells() {
    check("--size", sizes, 1, 1e8);
    check("--batch", batches, 1, KeyBenchmark.MAX_SLICE);
    check("--fpp", rates, 1e-10, 0.9);
    check("--hits", hitPercents, 0, 100);
    check("--growth", growths, 1, 1e8);
    check("--threads", List.of(threads), 1, 256);
    List<Cell> cells = new ArrayList<>();
    for (Library variant : variants) {
      for (KeyType type : types) {
        for (double size : sizes) {
          for (double fpp : rates) {
            for (int growth : variant == Library.SCALABLE ? growths : List.of(1)) {
              addCalls(variant, type, (int) size, fpp, growth, cells::add);
            }
          }
        }
      }
    }
    return cells;
  }

  private void addCalls(
      Library variant, KeyType type, int keys, double fpp, int growth, Consumer<Cell> cells) {
    for (Operation operation : operations) {
      if (!canDo(variant, operation, type)) {
        continue;
      }
      for (int hits : operation == Operation.LOOKUP ? hitPercents : List.of(0)) {
        for (int batch :
            operation.isPerKey() && operation != Operation.PUT_AND_COUNT ? batches : List.of(1)) {
          cells.accept(
              new Cell(variant, operation, batch, type, keys, fpp, hits, growth, threads, mixed));
        }
      }
    }
  }

  private boolean canDo(Library variant, Operation operation, KeyType type) {
    return !variant.peers(0.01).isEmpty()
        && switch (operation) {
          case LOOKUP -> true;
          case PUT -> variant != Library.MAPPED && variant != Library.GUARD;
          case REMOVE -> variant == Library.COUNTING && type == KeyType.LONG;
          default -> variant == Library.STANDARD && type == KeyType.LONG && threads == 1;
        };
  }

  private static void check(String option, List<? extends Number> values, double min, double max) {
    for (Number value : values) {
      if (!(value.doubleValue() >= min && value.doubleValue() <= max)) {
        throw new IllegalArgumentException(
            option + " is " + value + ", but must be from " + min + " to " + max);
      }
    }
  }
}
