package io.bloomkit.bench;

import io.bloomkit.bench.command.CommandSpeed;
import io.bloomkit.bench.fpr.FprCommand;
import io.bloomkit.bench.redis.RedisSpeed;
import io.bloomkit.bench.speed.SpeedCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. Whatever a subcommand throws becomes one line and exit status 2. */
@Command(
    name = "bench",
    description = "Measures Bloom filters.",
    subcommands = {
      FprCommand.class,
      SpeedCommand.class,
      RedisSpeed.class,
      CommandSpeed.class,
    })
public final class Bench {
  private static final int ERROR = 2;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Bench() {}

  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    System.exit(commandLine().execute(args));
  }

  /** Returns the command, ready to execute. */
  public static CommandLine commandLine() {
    return new CommandLine(new Bench())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((error, args) -> fail(error, error.getCommandLine()))
        .setExecutionExceptionHandler((error, command, parsed) -> fail(error, command));
  }

  private static int fail(Exception error, CommandLine command) {
    String message = error.getMessage() == null ? error.toString() : error.getMessage();
    String name = command.getCommandSpec().qualifiedName();
    command.getErr().println(name + ": " + message.replaceAll("\\R+", " "));
    command.getErr().flush();
    return ERROR;
  }
}
