package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Numbers;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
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
  private Axes() {}

  static ValueAxis log(String label) {
    return new RoundLogAxis(label);
  }

  static ValueAxis linear(String label) {
    NumberAxis axis = new NumberAxis(label);
    axis.setAutoRangeIncludesZero(false);
    axis.setAutoRangeStickyZero(false);
    return axis;
  }

  static ValueAxis whole(String label) {
    ValueAxis axis = linear(label);
    axis.setStandardTickUnits(NumberAxis.createIntegerTickUnits());
    return axis;
  }

  /** Puts each name at its index. */
  static ValueAxis names(String label, List<String> names) {
    SymbolAxis axis = new SymbolAxis(label, names.toArray(String[]::new));
    axis.setGridBandsVisible(false);
    return axis;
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
