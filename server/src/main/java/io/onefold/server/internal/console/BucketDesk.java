package io.onefold.server.internal.console;

import io.onefold.objects.BucketSettings;
import io.onefold.objects.DefaultRetention;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.Users;
import io.onefold.objects.Versioning;
import io.onefold.server.internal.storage.SettingsSummary;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the console does with one bucket. */
public record BucketDesk(ObjectStore objects, String bucket) {
    /** Object Lock brings versioning with it. An empty owner is the first user. */
    public SettingsSummary create(String owner, boolean versioning, boolean objectLock) throws IOException {
        BucketSettings plain = BucketSettings.defaults();
        BucketSettings versioned = versioning || objectLock ? plain.withVersioning(Versioning.ENABLED) : plain;
        objects.createBucket(
                bucket, owner.isEmpty() ? Users.FIRST : owner, objectLock ? versioned.withObjectLock() : versioned);
        return SettingsSummary.of(objects.settings(bucket));
    }

    public SettingsSummary keepVersions(boolean enabled) throws IOException {
        return SettingsSummary.of(objects.configure(
                bucket, now -> now.withVersioning(enabled ? Versioning.ENABLED : Versioning.SUSPENDED)));
    }

    /** Turns Object Lock on for good. With a null retention, new versions get none. */
    public SettingsSummary lock(@Nullable DefaultRetention retention) throws IOException {
        return SettingsSummary.of(objects.configure(bucket, now -> {
            BucketSettings locked = now.withVersioning(Versioning.ENABLED).withObjectLock();
            return retention == null ? locked.withoutDefaultRetention() : locked.withDefaultRetention(retention);
        }));
    }
}
