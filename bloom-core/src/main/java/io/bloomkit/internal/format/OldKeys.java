package io.bloomkit.internal.format;

/**
 * Whether a filter may hold keys that release 1.0.0 put there. That matters only for the keys that
 * a {@code HashChange} affects.
 */
public enum OldKeys {
  NONE,

  /** Such a key may be there under its present hash or a former one. */
  POSSIBLE,

  /** An intersection drops a key that the two filters held under different hashes. */
  UNTRACEABLE;

  /** Returns what holds for a mix of the two. */
  public OldKeys or(OldKeys other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
