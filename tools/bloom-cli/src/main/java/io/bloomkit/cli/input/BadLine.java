package io.bloomkit.cli.input;

/**
 * A line or row that holds no valid key. The message continues a sentence that starts with the
 * line's place. It never quotes the line, which may be a password.
 */
public class BadLine extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadLine(String predicate) {
    // No stack trace: --skip-invalid may pass over millions of these.
    super(predicate, null, false, false);
  }

  /** The line's bytes are not valid in its encoding, or hold a NUL. */
  public static final class NotText extends BadLine {
    private static final long serialVersionUID = 1;

    public NotText() {
      super("is not valid text");
    }
  }

  /** Skipping the line would not help, because the lines after it would be misread too. */
  public static final class Unskippable extends BadLine {
    private static final long serialVersionUID = 1;

    public Unskippable(String predicate) {
      super(predicate);
    }
  }
}
