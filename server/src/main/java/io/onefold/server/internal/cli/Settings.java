package io.onefold.server.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/**
 * What the environment and the configuration file add to a command line. Each option of {@code serve} is a setting, and the other
 * commands take those that name a store.
 */
final class Settings {
    private static final String PREFIX = "ONEFOLD_";
    private static final Set<String> NOT_SETTINGS = Set.of("help", "config");
    private static final Set<String> OF_A_STORE = Set.of("data", "erasure", "key-file", "passphrase-file", "audit-log");

    /** They have no flags, since every user of the machine can see those. */
    private static final List<String> SECRETS = List.of("access-key", "secret-key", "cluster-secret");

    /** Ways to say one thing. The strongest source that has any of them decides. */
    private static final List<Set<String>> RIVALS =
            List.of(Set.of("key-file", "passphrase-file", "passphrase"), Set.of("peers", "join"));

    /** A setting that is not on the command line, under the name by which messages know it. */
    private record Origin(String name, List<String> values, String source) {
        boolean isMentionedIn(String message) {
            return Stream.concat(Stream.of(name), values.stream())
                    .filter(word -> !word.isEmpty())
                    .anyMatch(word -> Pattern.compile("(?<![\\w/.-])" + Pattern.quote(word) + "(?![\\w/.-])")
                            .matcher(message)
                            .find());
        }
    }

    private final List<Origin> origins = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();

    void read(ParseResult command, Terminal terminal) throws IOException {
        if (command.commandSpec().findOption("--config") == null) {
            return;
        }
        List<OptionSpec> options = command.commandSpec().options().stream()
                .filter(option -> isSetting(command, option))
                .toList();
        Set<String> decided = new HashSet<>();
        command.matchedOptions().forEach(option -> decided.addAll(withRivals(keyOf(option))));
        addEnvironment(options, terminal, decided);
        Optional<String> file = Optional.ofNullable(command.<@Nullable String>matchedOptionValue("--config", null))
                .or(() -> terminal.variable(PREFIX + "CONFIG"));
        if (file.isPresent()) {
            if (!command.hasMatchedOption("--config")) {
                origins.add(new Origin("--config", List.of(file.get()), PREFIX + "CONFIG"));
            }
            addFile(options, Arguments.path(file.get(), "--config"), terminal, decided);
        }
    }

    static List<String> keys() {
        return Stream.concat(
                        CommandSpec.forAnnotatedObject(new ServeCommand()).options().stream()
                                .map(Settings::keyOf),
                        SECRETS.stream())
                .filter(key -> !NOT_SETTINGS.contains(key))
                .toList();
    }

    /** The options to add. */
    List<String> arguments() {
        return arguments;
    }

    /** The secrets in the file that no variable overrides, by those variables' names. */
    Map<String, String> variables() {
        return variables;
    }

    /** Adds where the settings came from whose names or values are in an error's message. */
    String withOrigins(String message) {
        String mentioned = origins.stream()
                .filter(origin -> origin.isMentionedIn(message) && !message.contains(origin.source))
                .map(origin -> origin.name + " comes from " + origin.source)
                .collect(Collectors.joining("; "));
        return mentioned.isEmpty() ? message : message + " (" + mentioned + ")";
    }

    private static boolean isSetting(ParseResult command, OptionSpec option) {
        Object subcommand = command.commandSpec().userObject();
        // For these, --data is not the machine's store: it chooses where to restore to, or is one rank's own.
        if (subcommand instanceof TierRestoreCommand || command.commandSpec().findOption("--rank") != null) {
            return keyOf(option).equals("audit-log");
        }
        return subcommand instanceof ServeCommand
                ? !NOT_SETTINGS.contains(keyOf(option))
                : OF_A_STORE.contains(keyOf(option));
    }

    private void addEnvironment(List<OptionSpec> options, Terminal terminal, Set<String> decided) {
        Set<String> given = new HashSet<>();
        for (OptionSpec option : options) {
            String name = variableOf(keyOf(option));
            Optional<String> value = terminal.variable(name).map(String::strip);
            if (value.isPresent() && !decided.contains(keyOf(option))) {
                add(
                        option,
                        option.isMultiValue() ? List.of(value.get().split("\\s*,\\s*")) : List.of(value.get()),
                        name);
                given.addAll(withRivals(keyOf(option)));
            }
        }
        decided.addAll(given);
        terminal.variableEvenIfEmpty(variableOf("passphrase"))
                .ifPresent(any -> decided.addAll(withRivals("passphrase")));
    }

    private void addFile(List<OptionSpec> options, Path file, Terminal terminal, Set<String> decided)
            throws IOException {
        Map<String, List<String>> settings = ConfigFile.read(file, keys());
        for (OptionSpec option : options) {
            List<String> values = settings.get(keyOf(option));
            if (values != null && !decided.contains(keyOf(option))) {
                String source = keyOf(option) + " in " + file;
                add(
                        option,
                        (option.isMultiValue() ? values : List.of(only(values, source)))
                                .stream()
                                        .map(value -> placed(option, value, file))
                                        .toList(),
                        source);
            }
        }
        for (String key : SECRETS) {
            List<String> values = settings.get(key);
            if (values != null && terminal.variable(variableOf(key)).isEmpty()) {
                variables.put(variableOf(key), only(values, key + " in " + file));
                origins.add(new Origin(variableOf(key), List.of(), key + " in " + file));
            }
        }
    }

    private static String only(List<String> values, String source) {
        if (values.size() != 1) {
            throw new UsageException(source + " takes one value, not a list");
        }
        return values.getFirst();
    }

    /** A path in the file means the same from whichever folder a command is run. */
    private static String placed(OptionSpec option, String value, Path file) {
        boolean isPath = Set.of("DIR", "FILE").contains(option.paramLabel())
                || (option.paramLabel().endsWith("|FILE") && Files.isRegularFile(file.resolveSibling(value)));
        if (isPath && value.matches("~/.*|[A-Za-z]:[\\\\/].*")) {
            throw new UsageException(
                    keyOf(option) + " in " + file + " has the path '" + value + "'; write it in full, starting with /");
        }
        return isPath && !value.isEmpty() ? file.resolveSibling(value).toString() : value;
    }

    private void add(OptionSpec option, List<String> values, String source) {
        // It would stand for the default folder, which is another store.
        if (values.isEmpty() && keyOf(option).equals("data")) {
            throw new UsageException(source + " names no folder");
        }
        origins.add(new Origin(option.longestName(), values, source));
        values.forEach(value -> arguments.add(option.longestName() + "=" + value));
    }

    private static Set<String> withRivals(String key) {
        return RIVALS.stream()
                .filter(rivals -> rivals.contains(key))
                .findFirst()
                .orElse(Set.of(key));
    }

    private static String keyOf(OptionSpec option) {
        return option.longestName().substring("--".length());
    }

    private static String variableOf(String key) {
        return PREFIX + key.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
