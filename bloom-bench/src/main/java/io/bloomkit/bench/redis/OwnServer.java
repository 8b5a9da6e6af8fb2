package io.bloomkit.bench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;

/** A server on a free loopback port that saves nothing, and ends with the benchmark. */
record OwnServer(Process process, URI address) implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  static OwnServer start(String program) throws IOException {
    int port;
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    Process process;
    try {
      process =
          new ProcessBuilder(
                  program,
                  "--bind",
                  LOOPBACK,
                  "--port",
                  "" + port,
                  "--save",
                  "",
                  // Keeps it from loading a dump.rdb in the working folder.
                  "--dbfilename",
                  "bloomkit-bench-" + port + ".rdb")
              .redirectErrorStream(true)
              .start();
    } catch (IOException e) {
      throw new IOException(
          "Cannot run " + program + ". Install Redis, or name its program with --server.", e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    BufferedReader log = process.inputReader(UTF_8);
    String last = "";
    for (String line; (line = log.readLine()) != null; last = line) {
      if (line.contains("Ready to accept connections")) {
        return new OwnServer(process, URI.create("redis://" + LOOPBACK + ":" + port));
      }
    }
    throw new IOException(program + " ended before it was ready. " + last);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
