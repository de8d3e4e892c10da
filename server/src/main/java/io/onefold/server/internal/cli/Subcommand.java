package io.onefold.server.internal.cli;

import java.io.IOException;

/** One command, whose arguments picocli has filled in. */
interface Subcommand {

    /** Returns the exit code. A failure that ends the command is thrown, and {@link Cli} reports it. */
    int run(Terminal terminal) throws IOException;
}
