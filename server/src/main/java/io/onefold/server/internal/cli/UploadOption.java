package io.onefold.server.internal.cli;

import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.Throttle;
import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.job.TariffChoice;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a store uploads to a cloud tier. */
final class UploadOption {
    private static final Pattern PER_SECOND = Pattern.compile("/\\s*s\\s*$");

    @Option(
            names = "--bandwidth",
            paramLabel = "SIZE",
            description = "Upload at most this many bytes a second, such as 10MB.")
    private @Nullable String bandwidth;

    @Option(names = "--no-batch", description = "Wait for 'onefold tier batch', which runs elsewhere.")
    boolean batchRunsElsewhere;

    @Option(
            names = "--prices",
            paramLabel = "NAME|FILE",
            description = "Give the tier these prices: aws, google, azure or a file.")
    @Nullable
    String prices;

    @Option(
            names = "--storage",
            paramLabel = "hot|cold|mixed",
            description = "Have the tier use these classes (default: mixed on Amazon or with --prices, else hot).")
    @Nullable
    String classes;

    long bytesPerSecond() {
        if (bandwidth == null) {
            return 0;
        }
        try {

            long rate = Sizes.parse(PER_SECOND.matcher(bandwidth).replaceFirst(""));
            if (rate >= Throttle.MIN_BYTES_PER_SECOND) {
                return rate;
            }
        } catch (RuntimeException e) {
            throw new UsageException(
                    "--bandwidth is in bytes a second, such as 10MB or 1.5MiB/s, which '" + bandwidth + "' is not");
        }
        throw new UsageException("--bandwidth is in bytes a second, and at least 10KB; did you forget its unit?");
    }

    TariffChoice tariffs(CloudAddress address) throws IOException {
        Classes chosen = UsageException.unlessLegal(
                        "--storage", () -> Optional.ofNullable(classes).map(Classes::named))
                .orElse(null);
        try {
            return new TariffChoice(
                    prices == null ? null : Prices.load(prices),
                    chosen,
                    address.endpoint().isEmpty());
        } catch (IllegalArgumentException e) {
            throw new UsageException("--prices cannot be used: " + e.getMessage());
        }
    }
}
