package io.bloomkit.cli.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import io.bloomkit.PrimitiveSink;
import io.bloomkit.cli.input.BadLine;
import io.bloomkit.cli.input.Utf8;
import io.bloomkit.internal.hash.FunnelIds;
import io.bloomkit.internal.hash.Spaces;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/**
 * How a line becomes a key, and the funnel that hashes it.
 *
 * @param verbatim whether every character counts, so that a blank line is a key and a lone carriage
 *     return is part of one
 */
public record KeyType<T>(String name, Funnel<T> funnel, boolean verbatim, Parser<T> parser) {
  public static final String HELP =
      "text, caseless, exact, long or hex; also int, uuid, column, string or chars.";

  private static final String PASSWORD = "password";

  /**
   * Takes {@link Utf8}, and throws {@link BadLine}. Gives null for a blank line, unless the type is
   * verbatim.
   */
  interface Parser<T> {
    @Nullable T parse(String cell);
  }

  private static final Pattern UUID_FORM =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  public static final KeyType<CharSequence> TEXT =
      stripped("text", Funnels.textFunnel(), text -> text);
  public static final KeyType<CharSequence> STRING =
      asWritten("string", Funnels.stringFunnel(UTF_8));
  public static final KeyType<byte[]> EXACT =
      new KeyType<>("exact", Funnels.byteArrayFunnel(), true, cell -> cell.getBytes(ISO_8859_1));

  /** For Guava's and Spark's files, where a digest is a byte array and not text. */
  public static final KeyType<byte[]> HEX_BYTES =
      stripped("hex", Funnels.byteArrayFunnel(), KeyType::digestBytes);

  private static final List<KeyType<?>> ALL =
      List.of(
          TEXT,
          stripped("caseless", Funnels.caselessFunnel(), text -> text),
          stripped("column", Funnels.columnFunnel(), text -> text),
          EXACT,
          stripped("long", Funnels.longFunnel(), text -> whole(text, Long.SIZE)),
          stripped("hex", Funnels.hexFunnel(), KeyType::digest),
          stripped("int", Funnels.integerFunnel(), text -> (int) whole(text, Integer.SIZE)),
          stripped("uuid", Funnels.uuidFunnel(), KeyType::uuid),
          STRING,
          asWritten("chars", Funnels.unencodedCharsFunnel()));

  public static KeyType<?> named(String name) {
    for (KeyType<?> type : ALL) {
      if (type.name.equals(name.toLowerCase(Locale.ROOT))) {
        return type;
      }
    }
    List<String> names = ALL.stream().map(KeyType::name).toList();
    throw new TypeConversionException("'" + name + "' is not one of " + String.join(", ", names));
  }

  /** Gives null for a funnel that only its own program has. */
  public static @Nullable KeyType<?> ofFunnel(String id) {
    for (KeyType<?> type : ALL) {
      if (type.funnel.id().equals(id)) {
        return type;
      }
    }
    return id.startsWith(FunnelIds.STRING_PREFIX)
        ? asWritten(
            id,
            Funnels.stringFunnel(Charset.forName(id.substring(FunnelIds.STRING_PREFIX.length()))))
        : null;
  }

  /** Stands in for a custom funnel, to open its files. It takes no keys. */
  public static KeyType<Void> opaque(String id) {
    return new KeyType<>(id, new OpaqueFunnel(id), false, cell -> null);
  }

  /** No two are equal, so the library refuses to merge filters whose funnel has no name. */
  private static final class OpaqueFunnel implements Funnel<Void> {
    private final String id;

    OpaqueFunnel(String id) {
      this.id = id;
    }

    @Override
    public String id() {
      return id;
    }

    @Override
    public void funnel(Void key, PrimitiveSink into) {
      throw new IllegalStateException("The funnel " + id + " is known only by name");
    }
  }

  public boolean isHex() {
    return name.equals("hex");
  }

  /** Returns whether a whole row of a table would pass for a key. */
  boolean takesAnyText() {
    return verbatim ? !name.equals(PASSWORD) : List.of("text", "caseless", "column").contains(name);
  }

  /** For a hex type, returns the type whose key is the digest of a line, exactly as it is typed. */
  public KeyType<T> digesting(MessageDigest algorithm) {
    return new KeyType<>(
        PASSWORD,
        funnel,
        true,
        cell ->
            parser.parse(
                HexFormat.of().formatHex(algorithm.digest(Utf8.decode(cell).getBytes(UTF_8)))));
  }

  private static KeyType<CharSequence> asWritten(String name, Funnel<CharSequence> funnel) {
    return new KeyType<>(name, funnel, true, Utf8::decode);
  }

  private static <T> KeyType<T> stripped(String name, Funnel<T> funnel, Function<String, T> value) {
    return new KeyType<>(
        name,
        funnel,
        false,
        cell -> {
          String text = Spaces.strip(Utf8.decode(cell));
          return text.isEmpty() ? null : value.apply(text);
        });
  }

  private static long whole(String text, int bits) {
    try {
      return bits == Long.SIZE ? Long.parseLong(text) : Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw notA("a whole number of " + bits + " bits in plain digits");
    }
  }

  /** Takes HEX or HEX:count, as lists of breached passwords have them. */
  private static CharSequence digest(String text) {
    int digits = 0;
    while (digits < text.length() && HexFormat.isHexDigit(text.charAt(digits))) {
      digits++;
    }
    boolean valid = digits > 0 && (digits == text.length() || text.charAt(digits) == ':');
    for (int i = digits + 1; valid && i < text.length(); i++) {
      valid = Character.isDigit(text.charAt(i)) || text.charAt(i) == ' ';
    }
    if (!valid) {
      throw new BadLine(
          "is not hexadecimal digits or HEX:count. To look up a password, give query --digest; for"
              + " other text, use a filter with --keys text");
    }
    return text.substring(0, digits);
  }

  private static byte[] digestBytes(String text) {
    CharSequence digits = digest(text);
    if (digits.length() % 2 != 0) {
      throw new BadLine("has an odd number of hexadecimal digits. Write each byte as two");
    }
    return HexFormat.of().parseHex(digits);
  }

  private static UUID uuid(String text) {
    if (!UUID_FORM.matcher(text).matches()) {
      throw notA("a UUID of 8-4-4-4-12 hexadecimal digits");
    }
    return UUID.fromString(text);
  }

  private static BadLine notA(String form) {
    return new BadLine(
        "is not " + form + ". Correct or remove it; for text, use a filter with --keys text");
  }
}
