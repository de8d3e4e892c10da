package io.onefold.server.internal.cli;

import picocli.CommandLine.Option;

/** The {@code --no-gpu} option. */
final class GpuOption {
    @Option(names = "--no-gpu", description = "Compute all fingerprints on the CPU, and leave any GPU alone.")
    private boolean off;

    boolean enabled() {
        return !off;
    }
}
