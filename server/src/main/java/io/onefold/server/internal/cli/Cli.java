package io.onefold.server.internal.cli;

import io.onefold.objects.ObjectStoreException;
import io.onefold.server.internal.text.Failures;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs the command, and turns its outcome into a message and an exit code. */
public final class Cli {
    static final int SUCCESS = 0;
    static final int FAILURE = 1;
    static final int WRONG_USAGE = 2;

    private final Terminal terminal;
    private final Runnable beforeCommand;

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
        String help = "onefold" + (args.length > 0 && Commands.exists(args[0]) ? " " + args[0] : "") + " --help";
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
        ParseResult root = Commands.parser(args).parseArgs(args);
        List<CommandLine> path = root.asCommandLineList();
        CommandLine commandLine = path.getLast();
        if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
            terminal.print(commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF));
            return SUCCESS;
        }
        if (root.isVersionHelpRequested()) {
            terminal.print("onefold " + Text.version() + "\n");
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
        return Commands.parser(args)
                .parseArgs(all.toArray(String[]::new))
                .asCommandLineList()
                .getLast()
                .getParseResult();
    }
}
