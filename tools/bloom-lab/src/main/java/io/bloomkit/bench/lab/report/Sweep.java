package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Parameter;
import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Setting;
import io.bloomkit.bench.lab.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides how some rows are laid out in plots. The parameter with the most values goes on the x
 * axis. If no parameter varies, the subjects do. Whatever else varies tells the series of one plot
 * apart for as long as there are colours, and after that gets a plot for each value.
 */
final class Sweep {
  /** Something in which settings may differ. It gives a setting's value in words. */
  private interface Variable extends Function<Setting, String> {}

  private static final Variable SUBJECT = Sweep::subject;

  private final List<Row> rows;
  private final @Nullable Parameter x;
  private final List<Variable> ofSeries = new ArrayList<>();
  private final List<Variable> ofPanel = new ArrayList<>();

  /** Lays out rows by their subject, their keys and all their parameters. */
  static Sweep of(List<Row> rows) {
    return new Sweep(rows, true, parameters(rows));
  }

  /** The same, for rows whose subject only repeats what their parameters say. */
  static Sweep ignoringSubject(List<Row> rows) {
    return new Sweep(rows, false, parameters(rows));
  }

  /** The same, for rows in which one parameter follows from the others. */
  static Sweep ignoring(Parameter ignored, List<Row> rows) {
    return new Sweep(rows, true, parameters(rows).stream().filter(p -> p != ignored).toList());
  }

  private Sweep(List<Row> rows, boolean bySubject, List<Parameter> parameters) {
    this.rows = rows;
    Parameter longest = null;
    int most = 1;
    // In a tie the later parameter wins, as it is the more particular to the experiment.
    for (Parameter parameter : parameters) {
      int values = groups(List.of(variable(parameter))).size();
      if (values > 1 && values >= most) {
        longest = parameter;
        most = values;
      }
    }
    x = longest;
    if (bySubject && x != null) {
      ofSeries.add(SUBJECT);
    }
    for (Parameter parameter : parameters) {
      if (parameter != x) {
        place(variable(parameter));
      }
    }
    place(setting -> setting.keys() + " keys");
    if (ofSeries.size() > 1 && ofSeries.contains(SUBJECT) && groups(List.of(SUBJECT)).size() == 1) {
      ofSeries.remove(SUBJECT);
      ofPanel.add(0, SUBJECT);
    }
  }

  private void place(Variable variable) {
    ofSeries.add(variable);
    if (groups(List.of(variable)).size() == 1 || groups(ofSeries).size() > Plot.MAX_SERIES) {
      ofSeries.remove(variable);
      ofPanel.add(variable);
    }
  }

  /** Returns the parameter on the x axis, or null if the subjects are. */
  @Nullable Parameter x() {
    return x;
  }

  /** Returns the rows of each plot, under the words for what they have in common. */
  Map<String, List<Row>> panels() {
    return groups(ofPanel);
  }

  /** Returns the series of one plot, under their names. */
  Map<String, List<Row>> series(List<Row> panel) {
    return Groups.of(panel, this::seriesName);
  }

  String seriesName(Row row) {
    return ofSeries.isEmpty() ? "measured" : words(ofSeries, row);
  }

  static String subject(Setting setting) {
    String name = setting.subject();
    boolean ours = Subject.BLOOMKIT.stream().anyMatch(subject -> subject.name().equals(name));
    return ours ? "bloomkit " + name : name;
  }

  private Map<String, List<Row>> groups(List<Variable> variables) {
    return Groups.of(rows, row -> words(variables, row));
  }

  private static String words(List<Variable> variables, Row row) {
    return variables.stream()
        .map(each -> each.apply(row.setting()))
        .collect(Collectors.joining(", "));
  }

  private static Variable variable(Parameter parameter) {
    String name = parameter == Parameter.BITS_PER_KEY ? "m/n" : parameter.toString();
    return setting -> {
      double value = setting.get(parameter);
      if (Double.isNaN(value)) {
        return "default " + name;
      }
      return name
          + " = "
          + (parameter.isWhole() ? Numbers.count((long) value) : parameter.format(value));
    };
  }

  private static List<Parameter> parameters(List<Row> rows) {
    return rows.stream()
        .flatMap(row -> row.setting().swept().keySet().stream())
        .distinct()
        .toList();
  }
}
