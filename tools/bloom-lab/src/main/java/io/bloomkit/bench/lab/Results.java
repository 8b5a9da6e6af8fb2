package io.bloomkit.bench.lab;

import java.util.List;

/**
 * Everything that the lab found.
 *
 * @param confidence the chance that all intervals are right together
 * @param tolerance the relative error that a verdict of "holds" rules out
 * @param notes remarks about the input and the results
 */
public record Results(
    List<Row> rows, long seed, double confidence, double tolerance, List<String> notes) {

  /** Returns each interval's chance of missing the true rate. */
  public double alpha() {
    return rows.get(0).alpha();
  }

  /** Returns the rows of one experiment. */
  public List<Row> of(Experiment experiment) {
    return rows.stream().filter(row -> row.setting().experiment() == experiment).toList();
  }
}
