package io.onefold.server.internal.cli;

import static java.util.Objects.requireNonNullElse;

import io.onefold.objects.ObjectStoreException;
import io.onefold.server.internal.text.Failures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs the command, and turns its outcome into a message and an exit code. */
public final class Cli {
    static final int SUCCESS = 0;
    static final int FAILURE = 1;
    static final int WRONG_USAGE = 2;

    /** In the order of the help page. To add a command, write its class and name it here. */
    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            ServeCommand.class,
            PutCommand.class,
            GetCommand.class,
            LsCommand.class,
            RmCommand.class,
            StatsCommand.class,
            UserCommand.class,
            QuotaCommand.class,
            GcCommand.class,
            VerifyCommand.class,
            RepairCommand.class,
            RekeyCommand.class,
            ClusterCommand.class,
            TierCommand.class,
            ParityCommand.class,
            CheckpointCommand.class,
            PlanCommand.class,
            EstimateCommand.class,
            GpuCommand.class,
            CompletionCommand.class);

    private final Terminal terminal;
    private final Runnable beforeCommand;

    @Command(
            name = "onefold",
            description = "Deduplicating storage: an S3 server, and commands for its store.",
            synopsisSubcommandLabel = "COMMAND",
            footer = {
                "%nExample:",
                "  onefold put photos backups/monday/",
                "  onefold get backups/monday/ restored",
                "%nRun 'onefold COMMAND --help' for a command's options."
            })
    static final class Root {
        @Option(
                names = {"-V", "--version"},
                versionHelp = true,
                description = "Show the version.")
        boolean version;

        @Option(
                names = {"-h", "--help"},
                usageHelp = true,
                scope = CommandLine.ScopeType.INHERIT,
                order = 99,
                description = "Show this help.")
        boolean help;
    }

    /** {@code beforeCommand} runs once the arguments are parsed, to wait for set-up that ran beside the parsing. */
    public Cli(Terminal terminal, Runnable beforeCommand) {
        this.terminal = terminal;
        this.beforeCommand = beforeCommand;
    }

    /** Returns the exit code. */
    public int run(String... args) {
        if (args.length > 0 && args[0].equals("help")) {
            return run(Stream.concat(Stream.of(args).dropWhile("help"::equals), Stream.of("--help"))
                    .toArray(String[]::new));
        }
        String help = "onefold" + (args.length > 0 && named(args[0]).isPresent() ? " " + args[0] : "") + " --help";
        Settings settings = new Settings();
        try {
            return parseAndRun(args, settings);
        } catch (ParameterException | UsageException e) {
            terminal.say(settings.withOrigins(describeUsage(e)));
            terminal.explain("Run '" + help + "' for more.\n");
            return WRONG_USAGE;
        } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
            // A signal's clean-up makes the command fail, which is no news to whoever sent the signal.
            if (!(e instanceof InterruptedIOException)) {
                terminal.say(settings.withOrigins(Failures.describe(e) + remedy(e)));
            }
            LoggerFactory.getLogger(Cli.class).debug("the command failed", e);
            return FAILURE;
        }
    }

    /** An unknown option's value displaces the other arguments, and picocli would blame those too. */
    private static String describeUsage(RuntimeException failure) {
        return failure instanceof UnmatchedArgumentException e && e.isUnknownOption()
                ? "there is no option '" + e.getUnmatched().getFirst().split("=", 2)[0] + "'"
                : String.valueOf(failure.getMessage());
    }

    /** The libraries cannot name the command line's remedies. */
    private static String remedy(Throwable failure) {
        if (!(failure instanceof ObjectStoreException refusal)) {
            return "";
        }
        return switch (refusal.reason()) {
            case NO_SUCH_BUCKET -> "; 'onefold ls' shows the buckets";
            case NO_SUCH_VERSION, DELETE_MARKER -> "; 'onefold ls --versions BUCKET/KEY' shows the versions";
            case NO_SUCH_USER -> "; 'onefold user list' shows the users";
            case QUOTA_EXCEEDED -> "; remove something, or raise it with 'onefold quota BUCKET SIZE'";
            default -> "";
        };
    }

    private int parseAndRun(String[] args, Settings settings) throws IOException {
        ParseResult root = parser(args).parseArgs(args);
        List<CommandLine> path = root.asCommandLineList();
        CommandLine commandLine = path.getLast();
        if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
            terminal.print(commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF));
            return SUCCESS;
        }
        if (root.isVersionHelpRequested()) {
            terminal.print("onefold "
                    + requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "(not packaged)") + "\n");
            return SUCCESS;
        }
        if (!(commandLine.getCommand() instanceof Subcommand)) {
            terminal.explain(commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF));
            return WRONG_USAGE;
        }
        settings.read(commandLine.getParseResult(), terminal);
        ParseResult command = settings.arguments().isEmpty()
                ? commandLine.getParseResult()
                : parseWith(settings, args, path.size() - 1);
        LogOption.applyEnvironment(terminal);
        beforeCommand.run();
        terminal.addVariables(settings.variables());
        return CommandAudit.run(command, List.of(args), audit -> {
            terminal.auditTo(audit);
            try (Progress progress = terminal.progress()) {
                return ((Subcommand) command.commandSpec().userObject()).run(terminal);
            }
        });
    }

    /** The settings go right after the command's own words, where they cannot be taken for a value or a name. */
    private static ParseResult parseWith(Settings settings, String[] args, int commandWords) {
        List<String> all = new ArrayList<>(List.of(args));
        all.addAll(commandWords, settings.arguments());
        return parser(args)
                .parseArgs(all.toArray(String[]::new))
                .asCommandLineList()
                .getLast()
                .getParseResult();
    }

    /** With no arguments, it knows every command. */
    public static CommandLine parser(String... args) {
        CommandLine parser = new CommandLine(new Root());
        Optional<Class<? extends Subcommand>> named = args.length == 0 ? Optional.empty() : named(args[0]);
        if (named.isEmpty() && args.length > 0 && !args[0].startsWith("-")) {
            throw new UsageException("there is no command '" + args[0] + "'; the commands are "
                    + COMMANDS.stream().map(Cli::nameOf).collect(Collectors.joining(", ")));
        }
        // Reading a command's annotations takes time, so read only those of the one that runs.
        for (Class<? extends Subcommand> command : named.isPresent() ? List.of(named.get()) : COMMANDS) {
            parser.addSubcommand(command);
        }
        return parser.setExpandAtFiles(false)
                .registerConverter(Location.class, Location::parse)
                .registerConverter(ErasureCode.class, ErasureCode::parse)
                .registerConverter(Duration.class, Intervals::parse)
                .registerConverter(InetSocketAddress.class, ServeCommand::parseAddress);
    }

    private static Optional<Class<? extends Subcommand>> named(String name) {
        return COMMANDS.stream().filter(command -> nameOf(command).equals(name)).findFirst();
    }

    private static String nameOf(Class<?> command) {
        return command.getAnnotation(Command.class).name();
    }
}
