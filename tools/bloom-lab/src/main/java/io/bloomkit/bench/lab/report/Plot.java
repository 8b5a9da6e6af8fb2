package io.bloomkit.bench.lab.report;

import com.google.common.base.Ascii;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.LegendItem;
import org.jfree.chart.LegendItemCollection;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.SymbolAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.IntervalMarker;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.Layer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.xy.YIntervalSeries;
import org.jfree.data.xy.YIntervalSeriesCollection;

/**
 * One chart: measurements as marks, and theory as broken lines. All words go in the legend, where
 * they cannot cover a point.
 */
final class Plot {
  /** A value with a bar. On a logarithmic axis, a value of zero is drawn as an upper bound. */
  record Mark(double value, double low, double high) {
    static Mark at(double value) {
      return new Mark(value, value, value);
    }

    boolean isUpperBound() {
      return value == 0 && high > 0;
    }
  }

  static final int MAX_SERIES = 8;

  private static final int WIDTH = 720;
  private static final int HEIGHT = 480;
  private static final int MAX_NAME_LENGTH = 60;
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
  private static final Color GRID = new Color(0xe4e4e4);
  private static final Color SHADE = new Color(0xfbe8c8);
  private static final Stroke SOLID = new BasicStroke(1.4f);
  private static final List<Stroke> BROKEN = List.of(broken(7, 4), broken(1.5f, 3));
  private static final Shape UPPER_BOUND = ShapeUtils.createDownTriangle(6);
  private static final Shape RING = new Ellipse2D.Double(-9, -9, 18, 18);
  private static final Shape DASH = new Line2D.Double(-13, 0, 13, 0);
  private static final Shape UPRIGHT_DASH = new Line2D.Double(0, -13, 0, 13);

  /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
  private static final List<Integer> COLORS =
      List.of(0x0072b2, 0x009e73, 0x56b4e9, 0xd55e00, 0xe69f00, 0xcc79a7, 0x666666, 0x000000);

  private static final List<Shape> MARKS =
      List.of(
          new Ellipse2D.Double(-4, -4, 8, 8),
          new Rectangle2D.Double(-3.5, -3.5, 7, 7),
          ShapeUtils.createDiamond(5),
          ShapeUtils.createUpTriangle(4.5f),
          ShapeUtils.createDiagonalCross(3, 0.8f));

  private final YIntervalSeriesCollection data = new YIntervalSeriesCollection();
  private final XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
  private final YIntervalSeriesCollection bars = new YIntervalSeriesCollection();
  private final XYErrorRenderer barRenderer = new XYErrorRenderer();
  private final XYPlot plot;
  private final boolean ofNames;
  private final DoubleSummaryStatistics xs = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics ys = new DoubleSummaryStatistics();
  private final LegendItemCollection seriesLegend = new LegendItemCollection();
  private final LegendItemCollection theoryLegend = new LegendItemCollection();
  private final List<String> models = new ArrayList<>();
  private final List<String> references = new ArrayList<>();
  private final Set<Object> drawn = new HashSet<>();

  /** Where the latest series keeps its marks. */
  private int marks;

  Plot(ValueAxis x, ValueAxis y) {
    plot = new XYPlot(data, x, y, renderer);
    plot.setDataset(1, bars);
    plot.setRenderer(1, barRenderer);
    ofNames = x instanceof SymbolAxis;
    // Names are listed down the side, where they have room however many there are.
    plot.setOrientation(ofNames ? PlotOrientation.HORIZONTAL : PlotOrientation.VERTICAL);
    barRenderer.setDrawXError(false);
    barRenderer.setCapLength(8);
    barRenderer.setDefaultShapesVisible(false);
    renderer.setDrawSeriesLineAsPath(true);
  }

  /** Starts a series. The marks and models that follow belong to it. */
  void addSeries(String name, boolean joined) {
    int index = bars.getSeriesCount();
    bars.addSeries(new YIntervalSeries(index));
    barRenderer.setSeriesPaint(index, color());
    Shape shape = MARKS.get(index % MARKS.size());
    marks = shapes(shape, color(), true);
    renderer.setSeriesLinesVisible(marks, joined);
    String label = Ascii.truncate(name, MAX_NAME_LENGTH, "...");
    seriesLegend.add(new LegendItem(label, null, null, null, shape, color()));
  }

  void addMark(double x, Mark mark) {
    if (isLog() && mark.isUpperBound()) {
      add(shapes(UPPER_BOUND, color(), false), x, mark.high());
      return;
    }
    add(marks, x, mark.value());
    if (mark.low() < mark.high()) {
      // With a few hits the lower end is decades away: its bar leaves the plot at the bottom.
      double low = Math.max(mark.low(), mark.value() * 1e-9);
      ys.accept(Math.max(low, mark.value() / 10));
      ys.accept(mark.high());
      bars.getSeries(bars.getSeriesCount() - 1).add(x, mark.value(), low, mark.high());
    }
  }

  /** Shades a stretch of the x axis. */
  void shade(String name, double from, double to) {
    plot.addDomainMarker(
        new IntervalMarker(from, to, SHADE, SOLID, SHADE, SOLID, 1), Layer.BACKGROUND);
    theoryLegend.add(
        new LegendItem(name, null, null, null, new Rectangle2D.Double(-7, -7, 14, 14), SHADE));
  }

  /** Draws a ring around a place. */
  void addRing(String name, double x, double y) {
    add(shapes(RING, Color.BLACK, false), x, y);
    if (drawn.add(name)) {
      theoryLegend.add(
          new LegendItem(name, null, null, null, RING, Color.WHITE, SOLID, Color.BLACK));
    }
  }

  /** Adds a line in the colour of the latest series, unless an earlier one has the same line. */
  void addModel(String name, Map<Double, Double> points) {
    if (drawn.add(List.of(name, points)) && !points.values().stream().allMatch(y -> y.isNaN())) {
      line(stroke(name, models, color()), color(), points, !ofNames && points.size() > 1);
    }
  }

  /** Adds a black line. Among names, it crosses the whole plot. */
  void addReference(String name, Map<Double, Double> points) {
    double y = points.values().iterator().next();
    Map<Double, Double> line = ofNames ? Map.of(-0.5, y, points.size() - 0.5, y) : points;
    line(stroke(name, references, Color.BLACK), Color.BLACK, line, line.size() > 1);
  }

  String svg(String id, String title, String subtitle) {
    Axes.fit(plot.getDomainAxis(), xs, TEXT);
    Axes.fit(plot.getRangeAxis(), ys, TEXT);
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.setDomainGridlineStroke(new BasicStroke());
    plot.setRangeGridlineStroke(new BasicStroke());
    LegendItemCollection legend = new LegendItemCollection();
    legend.addAll(seriesLegend);
    legend.addAll(theoryLegend);
    plot.setFixedLegendItems(legend);
    JFreeChart chart = new JFreeChart(title, TEXT.deriveFont(Font.BOLD, 17), plot, true);
    chart.addSubtitle(new TextTitle(subtitle, TEXT));
    chart.setPadding(new RectangleInsets(8, 4, 8, 24));
    chart.getLegend().setItemFont(TEXT);
    chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 10));
    return Svg.of(chart, WIDTH, HEIGHT, id);
  }

  /** Returns the stroke of a named line, which enters the legend when it is first used. */
  private Stroke stroke(String name, List<String> known, Color color) {
    if (!known.contains(name)) {
      Stroke next = BROKEN.get(known.size() % BROKEN.size());
      theoryLegend.add(new LegendItem(name, null, null, null, DASH, next, color));
      known.add(name);
    }
    return BROKEN.get(known.indexOf(name) % BROKEN.size());
  }

  /** Points that are not joined each get a short piece of the line. */
  private void line(Stroke stroke, Color color, Map<Double, Double> points, boolean joined) {
    int series = shapes(ofNames ? UPRIGHT_DASH : DASH, color, false);
    renderer.setSeriesStroke(series, stroke);
    renderer.setSeriesOutlineStroke(series, stroke);
    renderer.setSeriesLinesVisible(series, joined);
    renderer.setSeriesShapesVisible(series, !joined);
    points.forEach((x, y) -> add(series, x, y));
  }

  /** Returns the index of a new, empty set of unjoined shapes. */
  private int shapes(Shape shape, Color color, boolean filled) {
    int series = data.getSeriesCount();
    data.addSeries(new YIntervalSeries(series));
    renderer.setSeriesShape(series, shape);
    renderer.setSeriesShapesFilled(series, filled);
    renderer.setSeriesLinesVisible(series, false);
    renderer.setSeriesPaint(series, color);
    renderer.setSeriesStroke(series, SOLID);
    return series;
  }

  private void add(int series, double x, double y) {
    xs.accept(x);
    if (isLog() ? y > 0 : y >= 0) {
      data.getSeries(series).add(x, y, y, y);
      ys.accept(y);
    }
  }

  private boolean isLog() {
    return plot.getRangeAxis() instanceof LogAxis;
  }

  private Color color() {
    return new Color(COLORS.get((bars.getSeriesCount() - 1) % COLORS.size()));
  }

  private static Stroke broken(float on, float off) {
    return new BasicStroke(
        1.4f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, new float[] {on, off}, 0);
  }
}
