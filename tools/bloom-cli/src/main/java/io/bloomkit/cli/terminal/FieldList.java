package io.bloomkit.cli.terminal;

import com.google.gson.GsonBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Named values that print as lines for people or as a JSON object for programs. */
public final class FieldList {
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();
  private final StringBuilder text = new StringBuilder();

  public FieldList add(String field, @Nullable Object value, String label, String shown) {
    values.put(field, value);
    text.append("%-15s %s\n".formatted(label + ":", shown));
    return this;
  }

  public String render(boolean asJson) {
    return asJson ? json(values) : text.toString();
  }

  public static String json(Object value) {
    return new GsonBuilder().setPrettyPrinting().serializeNulls().create().toJson(value) + "\n";
  }
}
