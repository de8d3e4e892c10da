package io.onefold.server.internal.cli;

import io.onefold.tiering.internal.site.Site;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --site} option. */
final class SiteOption {
    @Option(names = "--site", paramLabel = "NAME", description = "The store's name in the tier.")
    private @Nullable String name;

    boolean isGiven() {
        return name != null;
    }

    String require() {
        if (name == null) {
            throw new UsageException("name the store's site in the tier with --site NAME");
        }
        String given = name;
        return UsageException.unlessLegal("--site", () -> Site.checkName(given));
    }
}
