package io.bloomkit.cli;

import io.bloomkit.FilterInfo.Variant;
import io.bloomkit.cli.input.Column;
import io.bloomkit.cli.input.Decoding;
import io.bloomkit.cli.input.Delimiter;
import io.bloomkit.cli.keys.KeyType;
import io.bloomkit.cli.terminal.Failure;
import io.bloomkit.cli.terminal.Output;
import io.bloomkit.cli.terminal.Streams;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point: parses the arguments, runs a subcommand and turns any failure into one line. */
@Command(
    name = "bloom",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    scope = ScopeType.INHERIT,
    description = "Builds, queries and changes Bloom filter files.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  bloom build usernames.txt -o users.bloom",
      "  bloom query users.bloom admin nobody-has-this",
      "  bloom plan 10M --fpp 0.1%%",
      "  bloom build --help"
    })
public final class Bloom {
  static final int NO_KEY_PRESENT = 1;
  static final int ERROR = 2;

  /** What a shell reports for a program that a closed pipe has ended. */
  static final int CLOSED_PIPE = 141;

  private static final List<Class<? extends Subcommand>> SUBCOMMANDS =
      List.of(
          BuildCommand.class,
          QueryCommand.class,
          AddCommand.class,
          RemoveCommand.class,
          MergeCommand.class,
          InfoCommand.class,
          PlanCommand.class,
          DedupeCommand.class);

  private Bloom() {}

  /** Runs the command and exits with its status. */
  public static void main(String[] args) {
    // Spares picocli loading these classes for converters that no option uses.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    int status = run(Streams.standard(), args);
    // A JVM that cannot start exits with 1 too. The launcher tells them apart by another status.
    System.exit(
        status == NO_KEY_PRESENT ? Integer.getInteger("bloom.noKeyStatus", status) : status);
  }

  static int run(Streams streams, String... args) {
    try {
      int status = dispatch(streams, args);
      streams.progress().clear();
      streams.out().flush();
      return status;
    } catch (Output.ClosedPipe e) {
      return CLOSED_PIPE;
    } catch (IOException | RuntimeException | Error e) {
      // Left uncaught, even an Error would end the JVM with the status of "no key is present".
      streams.note(Failure.describe(e));
      return ERROR;
    }
  }

  private static int dispatch(Streams streams, String[] args) throws IOException {
    checkDecoded(args);
    CommandLine parser = parser(args.length == 0 ? "" : args[0]);
    StringWriter help = new StringWriter();
    parser.setOut(new PrintWriter(help));
    try {
      ParseResult parsed = parser.parseArgs(args);
      if (CommandLine.printHelpIfRequested(parsed)) {
        streams.out().print(help.toString());
        return 0;
      } else if (!parsed.hasSubcommand()) {
        throw new ParameterException(
            parser, "Name a command: " + String.join(", ", parser.getSubcommands().keySet()));
      }
      return ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(streams);
    } catch (ParameterException e) {
      throw new Failure(
          "%s. See '%s --help'.",
          e.getMessage(), e.getCommandLine().getCommandSpec().qualifiedName());
    }
  }

  /** The JVM has already replaced bytes that it could not decode, so such a key is another key. */
  private static void checkDecoded(String[] args) {
    for (int i = 0; i < args.length; i++) {
      if (args[i].indexOf('\uFFFD') >= 0) {
        throw new Failure(
            "Argument %d is not valid in the locale's encoding. Pass UTF-8 under LC_ALL=C.UTF-8,"
                + " or give keys with --from.",
            i + 1);
      }
    }
  }

  private static CommandLine parser(String first) {
    CommandLine parser = new CommandLine(new Bloom());
    String version = Bloom.class.getPackage().getImplementationVersion();
    parser.getCommandSpec().version("bloom " + Objects.requireNonNullElse(version, "(unpackaged)"));
    // Reflecting on a subcommand is most of the start-up time, so only the named one is added.
    for (Class<? extends Subcommand> type : SUBCOMMANDS) {
      if (type.getSimpleName().equalsIgnoreCase(first + "Command")) {
        parser.addSubcommand(type);
      }
    }
    if (parser.getSubcommands().isEmpty()) {
      SUBCOMMANDS.forEach(parser::addSubcommand);
      parser.addSubcommand(HelpCommand.class);
    }
    return parser
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .registerConverter(Charset.class, Decoding::charset)
        .registerConverter(Variant.class, Variants::named)
        .registerConverter(Column.class, Column::parse)
        .registerConverter(Delimiter.class, Delimiter::named)
        .registerConverter(KeyType.class, KeyType::named);
  }
}
