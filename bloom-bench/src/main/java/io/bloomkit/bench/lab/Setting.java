package io.bloomkit.bench.lab;

/**
 * The parameters of one measured point.
 *
 * @param subject the filter, hash function or workload
 * @param keys the name of the key source
 * @param n the capacity: in the scalable experiment, the initial one
 * @param p the requested rate: in the classic experiment, the textbook's rate for m and k
 * @param m the bits in the classic experiment, and otherwise 0
 * @param k the positions per key in the classic experiment, and otherwise 0
 * @param load the keys held, as a multiple of n
 * @param turnover how many times the whole content was replaced
 * @param illegalRemoves the removes of keys that were never put, as a multiple of n
 */
public record Setting(
    Experiment experiment,
    String subject,
    String keys,
    long n,
    double p,
    long m,
    int k,
    double load,
    int turnover,
    int illegalRemoves) {

  /** Returns the number of keys that each filter holds when it is probed. */
  public long members() {
    return Math.max(1, Math.round((double) n * load));
  }

  /** The index of the first member: earlier keys were put and removed again. */
  long firstMember() {
    return n * turnover;
  }

  /** The index of the first key that was neither put nor removed. */
  long firstProbe() {
    return firstMember() + members() + n * illegalRemoves;
  }

  /** Returns the parameters that tell it from the other points of its subject. */
  public String describe() {
    return "n="
        + n
        + (m > 0 ? " m=" + m + " k=" + k : " p=" + Numbers.brief(p))
        + (load != 1 ? " load=" + Numbers.brief(load) : "")
        + (turnover > 0 ? " turnover=" + turnover : "")
        + (illegalRemoves > 0 ? " removes=" + n * illegalRemoves : "");
  }
}
