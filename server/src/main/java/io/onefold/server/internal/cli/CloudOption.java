package io.onefold.server.internal.cli;

import io.onefold.core.Maintenance;
import io.onefold.core.Secret;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudKeys;
import io.onefold.tiering.internal.cloud.S3Cloud;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a cloud tier, and the way from them to it. */
final class CloudOption {
    @Option(
            names = "--cloud",
            paramLabel = "s3://BUCKET/PREFIX",
            description = "Where the tier is. The bucket must exist.")
    private @Nullable String url;

    @Option(names = "--endpoint", paramLabel = "URL", description = "An S3 server other than Amazon's.")
    private @Nullable String endpoint;

    interface Work<T> {
        T with(OpenTier tier, @Nullable Secret secret) throws IOException;
    }

    boolean isGiven() {
        return url != null;
    }

    boolean hasEndpoint() {
        return endpoint != null;
    }

    CloudAddress address(Terminal terminal) {
        if (url == null) {
            throw new UsageException("name the tier with --cloud s3://BUCKET/PREFIX");
        }
        if ("".equals(endpoint)) {
            throw new UsageException("--endpoint is empty; leave it out for Amazon's own");
        }
        String place = url;
        CloudAddress onAmazon = UsageException.unlessLegal("--cloud", () -> CloudAddress.parse(place, ""));
        for (String source : List.of("--endpoint", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")) {
            Optional<String> server =
                    source.equals("--endpoint") ? Optional.ofNullable(endpoint) : terminal.variable(source);
            if (server.isPresent()) {
                return UsageException.unlessLegal(source, () -> CloudAddress.parse(place, server.get()));
            }
        }
        return onAmazon;
    }

    /** The keys in this command's environment, which a server that does the work may not have. */
    static @Nullable CloudKeys keys(Terminal terminal) {
        return terminal.variable("AWS_ACCESS_KEY_ID")
                .flatMap(access -> terminal.variable("AWS_SECRET_ACCESS_KEY")
                        .map(secret -> new CloudKeys(
                                access.strip(),
                                secret.strip(),
                                terminal.variable("AWS_SESSION_TOKEN")
                                        .orElse("")
                                        .strip())))
                .orElse(null);
    }

    /** Opens the tier with no store. */
    <T> T with(Terminal terminal, KeyOption key, Work<T> work) throws IOException {
        try (Cloud cloud = new S3Cloud(address(terminal), keys(terminal))) {
            Opening opening = Opening.of(cloud).telling(notices(terminal)).watched(terminal.progress());
            AtomicReference<@Nullable Secret> secret = new AtomicReference<>();
            OpenTier tier = key.unlock(terminal, secret::set, () -> opening.unlock(secret.get()));
            return work.with(tier, secret.get());
        } finally {
            terminal.progress().close();
        }
    }

    /** A wait is told once also to a pipe, where it would otherwise look like a hang. */
    static Consumer<String> notices(Terminal terminal) {
        AtomicBoolean hasWaited = new AtomicBoolean();
        return notice -> {
            if (terminal.progress().isWanted()) {
                terminal.progress().accept(Maintenance.Progress.of(notice));
            } else if (notice.startsWith("waiting") && !hasWaited.getAndSet(true)) {
                terminal.say(notice);
            }
        };
    }
}
