package io.bloomkit.bench.lab;

/** What a verdict is about. A lost key violates either claim. */
public enum Claim {
  /** The mean rate is at most the requested one. */
  AT_MOST_P("at most", "requested"),
  /** The mean rate is the predicted one. */
  AS_PREDICTED("as", "predicted");

  private final String relation;
  private final String basis;

  Claim(String relation, String basis) {
    this.relation = relation;
    this.basis = basis;
  }

  /** Returns the word for the rate that is claimed. */
  public String basis() {
    return basis;
  }

  @Override
  public String toString() {
    return relation + " " + basis;
  }
}
