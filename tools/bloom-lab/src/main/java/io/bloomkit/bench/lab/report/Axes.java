package io.bloomkit.bench.lab.report;

import com.google.common.base.Ascii;
import io.bloomkit.bench.lab.Numbers;
import io.bloomkit.bench.lab.Parameter;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;

/** The kinds of axis that plots use. */
final class Axes {
  private static final double MARGIN = 0.05;
  private static final int MAX_NAME_LENGTH = 40;

  private Axes() {}

  static ValueAxis log(String label) {
    return new RoundLogAxis(label);
  }

  static ValueAxis fromZero(String label) {
    NumberAxis axis = new NumberAxis(label);
    axis.setAutoRangeIncludesZero(true);
    return axis;
  }

  /** Returns an axis for a parameter, with the scale that spaces its values more evenly. */
  static ValueAxis of(Parameter parameter, DoubleStream values) {
    double[] sorted = values.distinct().sorted().toArray();
    double[] logs = DoubleStream.of(sorted).map(Math::log).toArray();
    if (sorted[0] > 0
        && sorted[sorted.length - 1] >= 8 * sorted[0]
        && widestGap(logs) <= widestGap(sorted)) {
      return log(parameter.meaning());
    }
    NumberAxis axis = new NumberAxis(parameter.meaning());
    axis.setAutoRangeIncludesZero(false);
    if (parameter.isWhole()) {
      axis.setStandardTickUnits(NumberAxis.createIntegerTickUnits());
    }
    return axis;
  }

  /** As a share of the whole range. */
  private static double widestGap(double[] sorted) {
    double widest = 0;
    for (int i = 1; i < sorted.length; i++) {
      widest = Math.max(widest, sorted[i] - sorted[i - 1]);
    }
    return widest / (sorted[sorted.length - 1] - sorted[0]);
  }

  /** Puts each name at its index, from the top down. */
  static ValueAxis names(List<String> names) {
    String[] shortened =
        names.stream()
            .map(name -> Ascii.truncate(name, MAX_NAME_LENGTH, "..."))
            .toArray(String[]::new);
    SymbolAxis axis = new SymbolAxis(null, shortened);
    axis.setGridBandsVisible(false);
    axis.setInverted(true);
    return axis;
  }

  /** Sets the font, and a range that leaves room around these values. */
  static void fit(ValueAxis axis, DoubleSummaryStatistics values, Font font) {
    axis.setLabelFont(font);
    axis.setTickLabelFont(font);
    if (axis instanceof SymbolAxis || values.getCount() == 0) {
      return;
    }
    double min = values.getMin();
    double max = values.getMax();
    if (axis instanceof LogAxis) {
      double margin = Math.max(1.2, Math.pow(max / min, MARGIN));
      axis.setRange(min / margin, max * margin);
    } else if (axis instanceof NumberAxis linear) {
      double from = linear.getAutoRangeIncludesZero() ? 0 : min;
      double margin = max > from ? MARGIN * (max - from) : 1;
      axis.setRange(from - (max > from || from > 0 ? margin : MARGIN), max + margin);
      linear.setNumberFormatOverride(
          new DecimalFormat("#,##0.##############", DecimalFormatSymbols.getInstance(Locale.ROOT)));
      if (max - from >= 3) {
        linear.setStandardTickUnits(NumberAxis.createIntegerTickUnits());
      }
    }
  }

  /** The library's own ticks fall on fractional powers of ten. */
  private static final class RoundLogAxis extends LogAxis {
    RoundLogAxis(String label) {
      super(label);
    }

    @Override
    public List<NumberTick> refreshTicks(
        Graphics2D canvas, AxisState state, Rectangle2D area, RectangleEdge edge) {
      double decades = Math.log10(getUpperBound() / getLowerBound());
      double[] steps =
          decades > 3.5
              ? new double[] {1}
              : decades > 1.2
                  ? new double[] {1, 2, 5}
                  : new double[] {1, 1.2, 1.5, 2, 3, 4, 5, 6, 8};
      TextAnchor anchor =
          RectangleEdge.isTopOrBottom(edge) ? TextAnchor.TOP_CENTER : TextAnchor.CENTER_RIGHT;
      List<NumberTick> ticks = new ArrayList<>();
      int power = (int) Math.floor(Math.log10(getLowerBound()));
      for (; power <= Math.log10(getUpperBound()); power += 1 + (int) (decades / 14)) {
        for (double step : steps) {
          double value = step * Math.pow(10, power);
          if (getRange().contains(value)) {
            ticks.add(new NumberTick(value, Numbers.brief(value), anchor, anchor, 0));
          }
        }
      }
      return ticks;
    }
  }
}
