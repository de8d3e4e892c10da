package io.onefold.server.internal.cli;

import io.onefold.server.NodeBuilder;
import io.onefold.server.TierOptions;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cost.Classes;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that give {@code serve} a cloud tier. */
final class TierOption {
    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private SiteOption site = new SiteOption();

    @Mixin
    private UploadOption upload = new UploadOption();

    @Option(
            names = "--tier-interval",
            paramLabel = "TIME",
            description = "The pause between passes of lifecycle transitions, or off (default: 1h).")
    private @Nullable Duration interval;

    void applyTo(NodeBuilder builder, Terminal terminal) throws IOException {
        builder.tierBandwidth(upload.bytesPerSecond()).tierBatches(!upload.batchRunsElsewhere);
        Optional.ofNullable(interval).ifPresent(builder::tierInterval);
        if (!cloud.isGiven()) {
            UsageException.refuseAny(
                    Map.of(
                            "--endpoint",
                            cloud.hasEndpoint(),
                            "--site",
                            site.isGiven(),
                            "--prices",
                            upload.prices != null,
                            "--storage",
                            upload.classes != null),
                    "is for a cloud tier; name that with --cloud s3://BUCKET/PREFIX");
            return;
        }
        CloudAddress address = cloud.address(terminal);
        if (!site.isGiven()) {
            throw new UsageException("--cloud needs --site NAME, the store's name in the tier");
        }
        TierOptions options = TierOptions.at(address.url(), site.require());
        if (!address.endpoint().isEmpty()) {
            options.endpoint(URI.create(address.endpoint()));
        }
        Optional.ofNullable(upload.tariffs(address).classes())
                .map(Classes::name)
                .ifPresent(options::storage);
        builder.tier(upload.prices == null ? options : options.prices(upload.prices));
    }
}
