package io.bloomkit.redis;

import org.jspecify.annotations.Nullable;

/**
 * Redis could not be reached in time, or refused a call. A write that ends with this may or may not
 * have been applied, and is never repeated by the library.
 */
public sealed class SharedFilterException extends RuntimeException permits FilterLostException {
  private static final long serialVersionUID = 1;

  /** Creates one with this message and cause. */
  public SharedFilterException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
