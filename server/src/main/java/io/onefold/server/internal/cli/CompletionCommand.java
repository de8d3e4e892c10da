package io.onefold.server.internal.cli;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** picocli's own script turns file names off for every argument that is not a {@code Path}, and ours are all text. */
@Command(
        name = "completion",
        header = "Print a script with which bash and zsh complete commands and options.",
        footer = {"%nExample:", "  source <(onefold completion)"})
final class CompletionCommand implements Subcommand {
    /** A row of the table in the help of a command that takes its action as a plain word. */
    private static final Pattern ACTION = Pattern.compile(" {2}([a-z-]+) .*");

    private static String script(String commands, String choices) {
        return """
            # Completion for onefold in bash and zsh: source <(onefold completion)

            _onefold_describe() {
                case $1 in
            %s    *) return 1 ;;
                esac
            }

            _onefold() {
                local name=onefold actions flags valued offered= option= word i
                local current=${COMP_WORDS[COMP_CWORD]}
                _onefold_describe "$name"
                for ((i = 1; i < COMP_CWORD; i++)); do
                    word=${COMP_WORDS[i]}
                    if [[ -n $option ]]; then
                        # bash splits --option=value into three words.
                        [[ $word == "=" ]] || option=
                    elif [[ " $valued " == *" $word "* ]]; then
                        option=$word
                    elif _onefold_describe "$name $word"; then
                        name="$name $word"
                    elif [[ $word != -* && "$name $word" != "onefold help" ]]; then
                        actions=
                    fi
                done
                if [[ -n $option ]]; then
                    [[ $current == "=" ]] && current=
                    case "$name $option" in
            %s        esac
                elif [[ $current == -* ]]; then
                    offered="$flags $valued"
                else
                    offered=$actions
                fi
                COMPREPLY=()
                # With nothing on offer, the shell completes file names.
                [[ -z $offered ]] || COMPREPLY=($(compgen -W "$offered" -- "$current"))
            }

            if [[ -n ${ZSH_VERSION-} ]]; then
                type compdef >/dev/null || { autoload -U compinit && compinit; }
                autoload -U bashcompinit && bashcompinit
            fi
            complete -o default -F _onefold onefold
            """.formatted(commands, choices);
    }

    @Override
    public int run(Terminal terminal) throws IOException {
        List<CommandSpec> commands =
                withSubcommands(Commands.parser().getCommandSpec()).toList();
        terminal.print(script(
                commands.stream().map(CompletionCommand::describe).collect(Collectors.joining()),
                commands.stream().flatMap(CompletionCommand::choices).collect(Collectors.joining())));
        return Cli.SUCCESS;
    }

    private static Stream<CommandSpec> withSubcommands(CommandSpec command) {
        return Stream.concat(
                Stream.of(command),
                command.subcommands().values().stream().flatMap(child -> withSubcommands(child.getCommandSpec())));
    }

    private static String describe(CommandSpec command) {
        Stream<String> actions = command.subcommands().isEmpty()
                ? Stream.of(command.usageMessage().description())
                        .map(ACTION::matcher)
                        .filter(Matcher::matches)
                        .map(row -> row.group(1))
                : command.subcommands().keySet().stream();
        return "    '%s') actions='%s' flags='%s' valued='%s' ;;\n"
                .formatted(
                        command.qualifiedName(),
                        actions.collect(Collectors.joining(" ")),
                        options(command, false),
                        options(command, true));
    }

    private static String options(CommandSpec command, boolean withValue) {
        return command.options().stream()
                .filter(option -> !option.hidden() && (option.arity().max() > 0) == withValue)
                .map(OptionSpec::longestName)
                .collect(Collectors.joining(" "));
    }

    private static Stream<String> choices(CommandSpec command) {
        return command.options().stream()
                .filter(option -> labelOf(option).matches("[a-z]+(\\|[a-z]+)+"))
                .map(option -> "        '%s %s') offered='%s' ;;\n"
                        .formatted(
                                command.qualifiedName(),
                                option.longestName(),
                                labelOf(option).replace('|', ' ')));
    }

    private static String labelOf(OptionSpec option) {
        return option.longestName().equals("--log") ? String.join("|", LogOption.LEVELS) : option.paramLabel();
    }
}
