package io.onefold.server.internal.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --version-id} option. */
final class VersionOption {
    @Option(
            names = "--version-id",
            paramLabel = "ID",
            description = "This version of the object, as ls --versions shows it.")
    private @Nullable String id;

    /** The id, or an empty string if none is given. */
    String of(Location object) {
        if (id == null) {
            return "";
        }
        // As from an unset shell variable, which must not mean the current version.
        if (id.isBlank()) {
            throw new UsageException("--version-id is empty");
        }
        if (!object.hasSlash() || object.key().isEmpty()) {
            throw new UsageException("--version-id needs one object, as BUCKET/KEY");
        }
        return id.strip();
    }
}
