package io.onefold.server.internal.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that works on a store or changes a tier. {@link Settings} and {@link CommandAudit} act on them. */
final class ConfigOption {
    @Option(names = "--audit-log", paramLabel = "FILE", description = "Record here who deletes or changes what.")
    @Nullable
    String auditLog;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Take settings from this TOML file. ONEFOLD_CONFIG can name it too.")
    @Nullable
    String file;
}
