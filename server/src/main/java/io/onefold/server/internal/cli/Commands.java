package io.onefold.server.internal.cli;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands, and their parser. */
public final class Commands {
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

    /** Unlike a lambda, it need not be generated at each start: the class-data archive takes nothing that extends picocli's types. */
    private record Converter<T>(Function<String, T> parser) implements CommandLine.ITypeConverter<T> {
        @Override
        public T convert(String text) {
            return parser.apply(text);
        }
    }

    static {
        // Or picocli opens every jar in search of Groovy, and loads each type that it can convert.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*,java.nio.file.Path");
    }

    private Commands() {}

    /** With no arguments, it knows every command. */
    public static CommandLine parser(String... args) {
        CommandLine parser = new CommandLine(new Root());
        if (List.of(args).equals(List.of("--version"))) {
            return parser;
        }
        Optional<Class<? extends Subcommand>> named = args.length == 0 ? Optional.empty() : named(args[0]);
        if (named.isEmpty() && args.length > 0 && !args[0].startsWith("-")) {
            throw new UsageException("there is no command '" + args[0] + "'; the commands are "
                    + COMMANDS.stream().map(Commands::nameOf).collect(Collectors.joining(", ")));
        }
        // Reading a command's annotations takes time, so read only those of the one that runs.
        for (Class<? extends Subcommand> command : named.isPresent() ? List.of(named.get()) : COMMANDS) {
            parser.addSubcommand(command);
        }
        parser.getSubcommands().values().forEach(Commands::shapeHelp);
        return parser.setExpandAtFiles(false)
                .registerConverter(Location.class, new Converter<>(Location::parse))
                .registerConverter(ErasureCode.class, new Converter<>(ErasureCode::parse))
                .registerConverter(Duration.class, new Converter<>(Intervals::parse))
                .registerConverter(InetSocketAddress.class, new Converter<>(Addresses::parse));
    }

    private static Optional<Class<? extends Subcommand>> named(String name) {
        return COMMANDS.stream().filter(command -> nameOf(command).equals(name)).findFirst();
    }

    private static String nameOf(Class<?> command) {
        return command.getAnnotation(Command.class).name();
    }

    static boolean exists(String name) {
        return named(name).isPresent();
    }

    private static void shapeHelp(CommandLine command) {
        command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
        command.getSubcommands().values().forEach(Commands::shapeHelp);
    }
}
