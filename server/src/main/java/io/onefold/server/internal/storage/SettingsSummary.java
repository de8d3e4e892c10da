package io.onefold.server.internal.storage;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.Versioning;
import org.jspecify.annotations.Nullable;

/** Those of a bucket's settings that commands must know. The quota is null if there is none. */
public record SettingsSummary(
        Versioning versioning, boolean objectLock, @Nullable Long quotaBytes) {

    static SettingsSummary of(BucketSettings settings) {
        Long quotaBytes = settings.quota().isPresent() ? settings.quota().getAsLong() : null;
        return new SettingsSummary(settings.versioning(), settings.hasObjectLock(), quotaBytes);
    }
}
