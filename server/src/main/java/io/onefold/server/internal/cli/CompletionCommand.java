package io.onefold.server.internal.cli;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        header = "Print a script with which bash and zsh complete commands and options.",
        footer = {"%nExample:", "  source <(onefold completion)"})
final class CompletionCommand implements Subcommand {
    @Override
    public int run(Terminal terminal) throws IOException {
        terminal.print(AutoComplete.bash("onefold", Commands.parser()));
        return Cli.SUCCESS;
    }
}
