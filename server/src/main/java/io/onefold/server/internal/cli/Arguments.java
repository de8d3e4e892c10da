package io.onefold.server.internal.cli;

import java.nio.file.Path;

/** Checks on arguments that several commands take. */
final class Arguments {
    private Arguments() {}

    /** An empty path, as from an unset shell variable, would mean the current folder. */
    static Path path(String argument, String label) {
        if (argument.isEmpty()) {
            throw new UsageException(label + " is empty; write . for the current folder");
        }
        return Path.of(requireUtf8(argument, label));
    }

    /** Java has put U+FFFD in place of any bytes that it could not decode, so two names could have become one. */
    static String requireUtf8(String argument, String label) {
        if (argument.indexOf('\uFFFD') >= 0) {
            throw new UsageException(label + " is not valid UTF-8: " + argument);
        }
        return argument;
    }
}
