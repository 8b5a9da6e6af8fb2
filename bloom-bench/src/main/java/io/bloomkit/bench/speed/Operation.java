package io.bloomkit.bench.speed;

/** What is timed: a call for each key, or a call for a whole filter. */
public enum Operation {
  PUT,
  /** A put, and then the estimate of the count. */
  PUT_AND_COUNT,
  LOOKUP,
  REMOVE,
  MERGE,
  SAVE,
  LOAD,
  CREATE,
  /** Loads a filter from an array, puts a key, and stores it in an array again. */
  UPDATE;

  boolean isPerKey() {
    return this == PUT || this == PUT_AND_COUNT || this == LOOKUP || this == REMOVE;
  }
}
