package io.bloomkit.bench.lab.report;

import io.bloomkit.bench.lab.Row;
import io.bloomkit.bench.lab.Subject;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.annotations.XYPointerAnnotation;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.xy.YIntervalSeries;
import org.jfree.data.xy.YIntervalSeriesCollection;

/** One chart: measurements as marks, and theory as dashed lines. */
final class Plot {
  private static final int WIDTH = 720;
  private static final int HEIGHT = 480;
  private static final int CURVE_STEPS = 60;
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);
  private static final Color GRID = new Color(0xe4e4e4);
  private static final Stroke SOLID = new BasicStroke(1.4f);
  private static final Shape UPPER_BOUND = ShapeUtils.createDownTriangle(6);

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
  private final DoubleSummaryStatistics xs = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics ys = new DoubleSummaryStatistics();
  private int subjects;
  private int references;

  Plot(ValueAxis x, ValueAxis y) {
    plot = new XYPlot(data, x, y, renderer);
    plot.setDataset(1, bars);
    plot.setRenderer(1, barRenderer);
    barRenderer.setDrawXError(false);
    barRenderer.setCapLength(8);
    barRenderer.setDefaultShapesVisible(false);
    barRenderer.setDefaultSeriesVisibleInLegend(false);
    renderer.setDrawSeriesLineAsPath(true);
    renderer.setLegendLine(new Line2D.Double(-12, 0, 12, 0));
  }

  /** Leaves marks unjoined, for a plot whose theory lines run through them. */
  Plot unjoined() {
    renderer.setDefaultLinesVisible(false);
    return this;
  }

  /** Adds a subject's rates with their intervals, as multiples of {@code unit}. */
  Plot rates(String name, List<Row> rows, ToDoubleFunction<Row> x, ToDoubleFunction<Row> unit) {
    YIntervalSeries measured = subject(name);
    YIntervalSeries bounds = series("", color(), SOLID);
    renderer.setSeriesShape(last(), UPPER_BOUND);
    renderer.setSeriesShapesFilled(last(), false);
    renderer.setSeriesLinesVisible(last(), false);
    YIntervalSeries intervals = new YIntervalSeries(name);
    barRenderer.setSeriesPaint(bars.getSeriesCount(), color());
    bars.addSeries(intervals);
    for (Row row : rows) {
      double at = x.applyAsDouble(row);
      double scale = unit.applyAsDouble(row);
      double rate = row.rate() / scale;
      double high = row.interval().high() / scale;
      ys.accept(high);
      if (row.hits() == 0) {
        add(bounds, at, high);
      } else {
        // With a few hits the lower end is decades away: its bar leaves the plot at the bottom.
        double low = Math.max(row.interval().low() / scale, rate * 1e-9);
        ys.accept(Math.max(low, rate / 10));
        add(measured, at, rate);
        intervals.add(at, rate, low, high);
      }
    }
    return this;
  }

  Plot rates(String name, List<Row> rows, ToDoubleFunction<Row> x) {
    return rates(name, rows, x, row -> 1);
  }

  /** Adds a subject's figures that have no interval. */
  Plot values(String name, List<Row> rows, ToDoubleFunction<Row> x, ToDoubleFunction<Row> y) {
    YIntervalSeries series = subject(name);
    rows.forEach(row -> add(series, x.applyAsDouble(row), y.applyAsDouble(row)));
    return this;
  }

  /** Adds the predicted rates of the last subject, in its colour. */
  Plot predictions(List<Row> rows, ToDoubleFunction<Row> x) {
    YIntervalSeries series = line("", color(), 5);
    rows.forEach(row -> add(series, x.applyAsDouble(row), row.predicted()));
    return this;
  }

  /** Adds a black line of theory, across all that was added before. */
  Plot reference(String name, DoubleUnaryOperator theory) {
    YIntervalSeries series = line(name, Color.BLACK, references++ == 0 ? 6 : 1.5f);
    double spread = xs.getMin() == xs.getMax() ? 1.05 : 1;
    double from = xs.getMin() / spread;
    double to = Math.max(xs.getMax() * spread, Double.MIN_NORMAL);
    for (int i = 0; i <= CURVE_STEPS; i++) {
      double share = (double) i / CURVE_STEPS;
      double x = from > 0 ? from * Math.pow(to / from, share) : from + (to - from) * share;
      add(series, x, theory.applyAsDouble(x));
    }
    return this;
  }

  /** Points at a place from above. */
  void mark(String text, double x, double y) {
    XYPointerAnnotation arrow = new XYPointerAnnotation(text, x, y, -Math.PI / 2);
    arrow.setFont(TEXT);
    arrow.setTextAnchor(TextAnchor.BOTTOM_CENTER);
    plot.addAnnotation(arrow);
    ys.accept(y * 1.2);
  }

  String svg(String id, String title, String subtitle) {
    style(plot.getDomainAxis(), xs);
    style(plot.getRangeAxis(), ys);
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.setDomainGridlineStroke(new BasicStroke());
    plot.setRangeGridlineStroke(new BasicStroke());
    JFreeChart chart = new JFreeChart(title, TEXT.deriveFont(Font.BOLD, 17), plot, true);
    chart.addSubtitle(new TextTitle(subtitle, TEXT));
    chart.setPadding(new RectangleInsets(8, 4, 8, 16));
    chart.getLegend().setItemFont(TEXT);
    chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 10));
    return Svg.of(chart, WIDTH, HEIGHT, id);
  }

  private static void style(ValueAxis axis, DoubleSummaryStatistics values) {
    axis.setLabelFont(TEXT);
    axis.setTickLabelFont(TEXT);
    if (axis instanceof LogAxis && values.getCount() > 0) {
      double margin = Math.max(1.2, Math.pow(values.getMax() / values.getMin(), 0.04));
      axis.setRange(values.getMin() / margin, values.getMax() * margin);
    }
  }

  private YIntervalSeries subject(String name) {
    subjects++;
    boolean ours = Subject.BLOOMKIT.stream().anyMatch(subject -> subject.name().equals(name));
    YIntervalSeries series = series(ours ? "bloomkit " + name : name, color(), SOLID);
    renderer.setSeriesShape(last(), MARKS.get((subjects - 1) % MARKS.size()));
    return series;
  }

  private YIntervalSeries line(String name, Color color, float dash) {
    float[] pattern = {dash, 4};
    YIntervalSeries series =
        series(
            name,
            color,
            new BasicStroke(1.4f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND, 1, pattern, 0));
    renderer.setSeriesShapesVisible(last(), false);
    renderer.setSeriesLinesVisible(last(), true);
    return series;
  }

  /** A series with no name stays out of the legend. */
  private YIntervalSeries series(String name, Color color, Stroke stroke) {
    YIntervalSeries series = new YIntervalSeries(name);
    data.addSeries(series);
    renderer.setSeriesPaint(last(), color);
    renderer.setSeriesStroke(last(), stroke);
    renderer.setSeriesVisibleInLegend(last(), !name.isEmpty());
    return series;
  }

  private void add(YIntervalSeries series, double x, double y) {
    xs.accept(x);
    if (y > 0 || !(plot.getRangeAxis() instanceof LogAxis)) {
      series.add(x, y, y, y);
      ys.accept(y);
    }
  }

  private Color color() {
    return new Color(COLORS.get((subjects - 1) % COLORS.size()));
  }

  private int last() {
    return data.getSeriesCount() - 1;
  }
}
