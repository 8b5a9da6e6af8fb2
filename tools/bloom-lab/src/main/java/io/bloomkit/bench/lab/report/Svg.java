package io.bloomkit.bench.lab.report;

import java.awt.Color;
import java.awt.Rectangle;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.batik.svggen.SVGGraphics2DIOException;
import org.apache.batik.svggen.SVGIDGenerator;
import org.jfree.chart.JFreeChart;
import org.jsoup.helper.W3CDom;
import org.jsoup.nodes.Document;
import org.w3c.dom.Element;

/** Draws a chart as SVG, with no display. */
public final class Svg {
  private Svg() {}

  /**
   * Returns the text of an SVG file. The chart gets an opaque white background, so that it can be
   * read on light and dark pages alike.
   */
  public static String of(JFreeChart chart, int width, int height) {
    return of(chart, width, height, "");
  }

  /** Returns whether this is the text of a chart that was drawn with this id. */
  static boolean hasId(String svg, String id) {
    return svg.contains("id=\"" + id + "clipPath");
  }

  static String of(JFreeChart chart, int width, int height, String id) {
    SVGGeneratorContext context =
        SVGGeneratorContext.createDefault(new W3CDom().fromJsoup(new Document("")));
    context.setComment(null);
    // Several charts may share a page, where their clip paths need different names.
    context.setIDGenerator(
        new SVGIDGenerator() {
          @Override
          public String generateID(String prefix) {
            return id + super.generateID(prefix);
          }
        });
    context.setPrecision(2);
    SVGGraphics2D canvas = new SVGGraphics2D(context, false);
    chart.setBackgroundPaint(Color.WHITE);
    chart.draw(canvas, new Rectangle(width, height));
    Element root = canvas.getRoot();
    root.setAttribute("width", Integer.toString(width));
    root.setAttribute("height", Integer.toString(height));
    root.setAttribute("viewBox", "0 0 " + width + " " + height);
    root.setAttribute("font-family", "sans-serif");
    StringWriter text = new StringWriter();
    try {
      canvas.stream(root, text, false, false);
    } catch (SVGGraphics2DIOException e) {
      throw new UncheckedIOException(e);
    }
    // Without the document type, no reader goes looking for its definition on the network.
    String svg = text.toString().substring(text.toString().indexOf("<svg"));
    // XML has no way to write most control characters, which a label may hold.
    return svg.replaceAll("[\\p{Cntrl}&&[^\\r\\n]]", " ");
  }
}
