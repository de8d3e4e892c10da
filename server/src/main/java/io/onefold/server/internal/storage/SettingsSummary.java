package io.onefold.server.internal.storage;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.DefaultRetention;
import io.onefold.objects.Versioning;
import org.jspecify.annotations.Nullable;

/** Those of a bucket's settings that commands must know. The quota and the retention are null if there is none. */
public record SettingsSummary(
        Versioning versioning,
        boolean objectLock,
        @Nullable Long quotaBytes,
        @Nullable DefaultRetention defaultRetention) {

    public static SettingsSummary of(BucketSettings settings) {
        Long quotaBytes = settings.quota().isPresent() ? settings.quota().getAsLong() : null;
        return new SettingsSummary(
                settings.versioning(),
                settings.hasObjectLock(),
                quotaBytes,
                settings.defaultRetention().orElse(null));
    }
}
