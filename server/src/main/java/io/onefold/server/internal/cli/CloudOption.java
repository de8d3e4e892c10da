package io.onefold.server.internal.cli;

import io.onefold.core.Secret;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudKeys;
import io.onefold.tiering.internal.cloud.S3Cloud;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import java.io.IOException;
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
        return url != null || endpoint != null;
    }

    CloudAddress address(Terminal terminal) {
        if (url == null) {
            throw new UsageException("name the tier with --cloud s3://BUCKET/PREFIX");
        }
        if ("".equals(endpoint)) {
            throw new UsageException("--endpoint is empty; leave it out for Amazon's own");
        }
        try {
            return CloudAddress.parse(
                    url,
                    Optional.ofNullable(endpoint)
                            .or(() -> terminal.variable("AWS_ENDPOINT_URL_S3"))
                            .or(() -> terminal.variable("AWS_ENDPOINT_URL"))
                            .orElse(""));
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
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
            Opening opening = Opening.of(cloud).telling(notices(terminal)).watched(new StageLine(terminal));
            AtomicReference<@Nullable Secret> secret = new AtomicReference<>();
            OpenTier tier = key.unlock(terminal, secret::set, () -> opening.unlock(secret.get()));
            return work.with(tier, secret.get());
        } finally {
            terminal.clearStatus();
        }
    }

    /** A wait is told once also to a pipe, where it would otherwise look like a hang. */
    static Consumer<String> notices(Terminal terminal) {
        AtomicBoolean hasWaited = new AtomicBoolean();
        return notice -> {
            if (terminal.interactive()) {
                terminal.showStatus(notice + " ...");
            } else if (notice.startsWith("waiting") && !hasWaited.getAndSet(true)) {
                terminal.say(notice);
            }
        };
    }
}
