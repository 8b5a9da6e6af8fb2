/** The {@code bloom} command. */
module io.bloomkit.cli {
  requires static org.jspecify;
  requires io.bloomkit.counting;
  requires io.bloomkit.interop;
  requires io.bloomkit.scalable;
  requires com.google.gson;
  requires de.siegmar.fastcsv;
  requires info.picocli;
  requires org.apache.commons.compress;
  requires org.apache.commons.io;

  opens io.bloomkit.cli to
      info.picocli;
  opens io.bloomkit.cli.keys to
      info.picocli;
}
