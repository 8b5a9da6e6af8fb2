package io.bloomkit.cli;

import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;

/** A subcommand whose options picocli has filled in. */
interface Subcommand {
  /** Returns the exit status. */
  int run(Streams streams) throws IOException;
}
