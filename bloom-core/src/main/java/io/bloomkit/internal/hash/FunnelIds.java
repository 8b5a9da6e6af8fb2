package io.bloomkit.internal.hash;

import io.bloomkit.Funnel;

/** The funnel identities that files record. */
public final class FunnelIds {
  public static final String LONG = "long";
  public static final String INT = "int";
  public static final String BYTES = "bytes";
  public static final String CHARS = "chars";
  public static final String UUID = "uuid";
  public static final String TEXT = "text";
  public static final String CASELESS = "caseless";
  public static final String HEX = "hex";
  public static final String COLUMN = "column";
  public static final String UNNAMED = "custom";
  public static final String NAMED_PREFIX = "custom:";
  public static final String STRING_PREFIX = "string:";
  public static final String SEQUENCE_PREFIX = "sequence:";

  private FunnelIds() {}

  /** Whether the identity says too little to tell two funnels apart. */
  public static boolean isUnnamed(String id) {
    return id.replace(SEQUENCE_PREFIX, "").equals(UNNAMED);
  }

  /**
   * Returns the id that the funnel would have if {@code Funnels.named} had not been used on it or
   * on its parts. This says how it hashes, and which keys it takes.
   */
  public static String withoutNames(Funnel<?> funnel) {
    if (funnel instanceof WrappingFunnel<?> wrapping) {
      return wrapping.idWithoutNames();
    }
    return funnel.id().startsWith(NAMED_PREFIX) ? UNNAMED : funnel.id();
  }

  /** Returns the code that makes the funnel, for error messages. */
  public static String source(String id) {
    String rest = id.substring(id.indexOf(':') + 1);
    if (id.startsWith(NAMED_PREFIX)) {
      return "Funnels.named(\"" + rest + "\", ...)";
    } else if (id.startsWith(STRING_PREFIX)) {
      return "Funnels.stringFunnel(" + rest + ")";
    } else if (id.startsWith(SEQUENCE_PREFIX)) {
      return "Funnels.sequentialFunnel(" + source(rest) + ")";
    }
    return switch (id) {
      case LONG, UUID, TEXT, CASELESS, HEX, COLUMN -> "Funnels." + id + "Funnel()";
      case INT -> "Funnels.integerFunnel()";
      case BYTES -> "Funnels.byteArrayFunnel()";
      case CHARS -> "Funnels.unencodedCharsFunnel()";
      case UNNAMED -> "an unnamed custom funnel";
      default -> "a funnel whose id() is " + id;
    };
  }

  public static boolean takesLongs(String id) {
    return id.equals(LONG) || id.equals(INT);
  }

  /** The error for a primitive call on a filter of other keys, which could never find them. */
  public static IllegalStateException wrongKeys(String id, String needed) {
    return new IllegalStateException(
        "This call needs a filter made with "
            + source(needed)
            + ", but this one has "
            + source(id)
            + ". Use put and mightContain.");
  }
}
