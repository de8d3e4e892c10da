package io.onefold.server.internal.storage;

import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.CloudKeys;
import io.onefold.tiering.internal.job.TariffChoice;
import io.onefold.tiering.internal.site.FolderPush;
import io.onefold.tiering.internal.site.Site;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code tier push} was told, as it reaches whichever process holds the store.
 *
 * @param keys null for that process's own
 */
public record PushRequest(
        CloudAddress cloud, @Nullable CloudKeys keys, String site, TariffChoice tariffs, FolderPush files) {
    public PushRequest {
        Stream.of(cloud, tariffs, files, files.bucket(), files.prefix(), files.expectation(), files.manner())
                .forEach(Objects::requireNonNull);
        Site.checkName(site);
        cloud = CloudAddress.parse(cloud.url(), cloud.endpoint());
    }
}
