package io.bloomkit.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the elements of one JSON array, or JSON Lines. Each is a key, or an object with fields. */
public final class JsonItems implements Items {
  private static final int MAX_DEPTH = 255;
  private static final Pattern UNDECIDED = Pattern.compile("(?:\\s*+[\\[{]\\s*+)?");
  private static final Pattern START =
      Pattern.compile("\\s*+(\\{\\s*+\"|\\[\\s*+([\"\\[{]|-?\\d++\\s*+,))");

  private final Lines lines;
  private final List<Column> fields;
  private final List<String> names;
  private final @Nullable JsonReader array;
  private final TypeAdapter<JsonElement> objects = new Gson().getAdapter(JsonElement.class);
  private long elements;
  private int bytesOfElement;

  private JsonItems(Lines lines, List<Column> fields, boolean isArray) {
    this.lines = lines;
    this.fields = fields;
    this.names = fields.stream().map(Column::text).toList();
    this.array =
        isArray ? strict(new InputStreamReader(new ArrayFeeder(), UTF_8.newDecoder())) : null;
  }

  /** Gives null for JSON Lines of objects without a chosen field, which only a list can read. */
  public static @Nullable JsonItems open(Lines lines, List<Column> fields) throws IOException {
    String start = lines.start(Pattern.compile("\\s*")).stripLeading();
    return start.startsWith("{") && fields.isEmpty()
        ? null
        : new JsonItems(lines, fields, start.startsWith("["));
  }

  public static boolean startsLikeJson(Lines lines) throws IOException {
    return START.matcher(lines.start(UNDECIDED)).lookingAt();
  }

  private static JsonReader strict(Reader text) {
    JsonReader json = new JsonReader(text);
    json.setStrictness(Strictness.STRICT);
    json.setNestingLimit(MAX_DEPTH);
    return json;
  }

  @Override
  public @Nullable Item next() throws IOException {
    try {
      return array == null ? nextLine() : nextElement(array);
    } catch (CharacterCodingException e) {
      throw new BadLine.Unskippable("is in or near text that is not valid UTF-8");
    } catch (MalformedJsonException | EOFException e) {
      String problem =
          "is not valid JSON, or is nested over %s deep. Give one array, or one value on each line as from jq -c"
              .formatted(MAX_DEPTH);
      throw array == null ? new BadLine(problem) : new BadLine.Unskippable(problem);
    }
  }

  private @Nullable Item nextLine() throws IOException {
    String line = lines.next();
    while (line != null && line.isBlank()) {
      line = lines.next();
    }
    return line == null ? null : new Item(lines.withReturn(line), cellsIn(Utf8.decode(line)));
  }

  /** An object is written anew, on one line, and any other element as its key. */
  private @Nullable Item nextElement(JsonReader json) throws IOException {
    if (elements++ == 0) {
      json.beginArray();
    }
    bytesOfElement = 0;
    if (!json.hasNext()) {
      json.endArray();
      checkEnd(json);
      return null;
    } else if (fields.isEmpty()) {
      String key = scalar(json);
      return new Item(key, List.of(key));
    }
    String object = objects.read(json).toString();
    return new Item(Utf8.encode(object), cellsIn(object));
  }

  private List<String> cellsIn(String value) throws IOException {
    JsonReader json = strict(new StringReader(value));
    List<String> cells = fields.isEmpty() ? List.of(scalar(json)) : chosenFields(json);
    checkEnd(json);
    return cells;
  }

  private static void checkEnd(JsonReader json) throws IOException {
    if (json.peek() != JsonToken.END_DOCUMENT) {
      throw new MalformedJsonException("More follows the value.");
    }
  }

  private List<String> chosenFields(JsonReader json) throws IOException {
    if (json.peek() != JsonToken.BEGIN_OBJECT) {
      throw new BadLine("is no object, so it has no field " + fields.get(0));
    }
    String[] cells = new String[fields.size()];
    json.beginObject();
    while (json.hasNext()) {
      int index = names.indexOf(json.nextName());
      if (index < 0) {
        json.skipValue();
      } else if (cells[index] == null) {
        cells[index] = scalar(json);
      } else {
        throw new BadLine("has the field " + fields.get(index) + " twice");
      }
    }
    json.endObject();
    int missing = Arrays.asList(cells).indexOf(null);
    if (missing >= 0) {
      throw new BadLine(
          "has no field " + fields.get(missing) + ", in this letter case and at the top level");
    }
    return Arrays.asList(cells);
  }

  /** A null is like a blank cell. */
  private static String scalar(JsonReader json) throws IOException {
    return switch (json.peek()) {
      case STRING, NUMBER -> Utf8.encode(json.nextString());
      case BOOLEAN -> Boolean.toString(json.nextBoolean());
      case NULL -> {
        json.nextNull();
        yield "";
      }
      default -> {
        json.skipValue();
        throw new BadLine(
            "has an object or an array where a key should be. Choose a field with a plain value, with --column");
      }
    };
  }

  /** An array may be on one line of any length, so the limit is for each element. */
  private final class ArrayFeeder extends InputStream {
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = lines.read(into, offset, length);
      bytesOfElement += count;
      if (bytesOfElement > Lines.MAX_BYTES + 2 * length) {
        throw new BadLine.Unskippable("is longer than the limit of 1 MiB");
      }
      return count;
    }

    @Override
    public int read() {
      throw new IllegalStateException("The decoder reads only arrays.");
    }
  }

  @Override
  public String place() {
    return array == null ? "Line " + lines.number() : "Element " + elements;
  }
}
