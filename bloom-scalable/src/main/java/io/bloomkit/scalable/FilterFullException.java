package io.bloomkit.scalable;

/**
 * A scalable or an expiring filter could not add a stage for a new key. The filter is whole: it
 * holds all earlier keys at the requested rate, and still answers lookups and puts of keys that it
 * has. An expiring filter cannot renew keys of earlier quarters of its window then.
 */
public final class FilterFullException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  FilterFullException(String message) {
    super(message);
  }
}
