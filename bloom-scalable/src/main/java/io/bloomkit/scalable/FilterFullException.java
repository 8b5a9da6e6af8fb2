package io.bloomkit.scalable;

/**
 * A scalable filter could not add a stage for a new key. The filter is whole: it holds all earlier
 * keys at the requested rate, and still answers lookups and puts of keys that it has.
 */
public final class FilterFullException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  FilterFullException(String message) {
    super(message);
  }
}
