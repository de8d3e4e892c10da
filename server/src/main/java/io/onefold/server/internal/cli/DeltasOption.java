package io.onefold.server.internal.cli;

import picocli.CommandLine.Option;

/** The {@code --no-deltas} option. */
final class DeltasOption {
    @Option(names = "--no-deltas", description = "Keep changed data whole: faster, but larger.")
    private boolean off;

    boolean enabled() {
        return !off;
    }
}
