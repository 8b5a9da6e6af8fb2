package io.bloomkit.bench.speed;

import io.bloomkit.bench.lab.report.Svg;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws one bar for each cell: its ratio to the fastest baseline. */
final class RatioChart {
  private static final int WIDTH = 820;
  private static final int ROW_HEIGHT = 20;
  private static final int MARGINS = 100;

  private RatioChart() {}

  static String svg(Report report) {
    DefaultCategoryDataset ratios = new DefaultCategoryDataset();
    for (Cell cell : report.cells()) {
      ratios.addValue(report.ratio(cell), "ratio", Cell.name(cell.library()) + " " + cell.work());
    }
    CategoryAxis cells = new CategoryAxis();
    cells.setMaximumCategoryLabelWidthRatio(0.6f);
    cells.setLowerMargin(0.01);
    cells.setUpperMargin(0.01);
    NumberAxis scale = new NumberAxis("times as fast as the fastest baseline (the line is 1x)");
    scale.setUpperMargin(0.1);
    CategoryPlot plot = new CategoryPlot(ratios, cells, scale, bars());
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setRangeAxisLocation(AxisLocation.BOTTOM_OR_LEFT);
    plot.addRangeMarker(new ValueMarker(1, Color.BLACK, new BasicStroke(1)));
    String title = "bloomkit beside its peers, JDK " + Runtime.version().feature();
    JFreeChart chart = new JFreeChart(title, new Font(Font.SANS_SERIF, Font.BOLD, 15), plot, false);
    return Svg.of(chart, WIDTH, MARGINS + ROW_HEIGHT * ratios.getColumnCount());
  }

  private static BarRenderer bars() {
    BarRenderer bars = new BarRenderer();
    bars.setBarPainter(new StandardBarPainter());
    bars.setShadowVisible(false);
    bars.setSeriesPaint(0, new Color(0x0072b2));
    bars.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator(
            "{2}", new DecimalFormat("0.0x", DecimalFormatSymbols.getInstance(Locale.ROOT))));
    bars.setDefaultItemLabelsVisible(true);
    bars.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    return bars;
  }
}
