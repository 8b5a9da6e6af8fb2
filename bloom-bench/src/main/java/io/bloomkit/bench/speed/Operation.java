package io.bloomkit.bench.speed;

/** What is timed: a call for each key, or a call for a whole filter. */
public enum Operation {
  PUT,
  LOOKUP,
  REMOVE,
  MERGE,
  SAVE,
  LOAD,
  CREATE;

  boolean isPerKey() {
    return this == PUT || this == LOOKUP || this == REMOVE;
  }
}
