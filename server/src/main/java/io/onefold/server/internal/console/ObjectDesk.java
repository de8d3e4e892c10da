package io.onefold.server.internal.console;

import io.onefold.objects.Change;
import io.onefold.objects.ContentHeader;
import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectMetadata;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.OpenObject;
import io.onefold.objects.Retention;
import io.onefold.objects.WriteOptions;
import io.onefold.server.internal.storage.ObjectSummary;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the console does with one version, or with the current one if {@code versionId} is empty. */
public record ObjectDesk(ObjectStore objects, String bucket, String key, String versionId) {
    public ObjectDetails details() throws IOException {
        return describe(objects.head(bucket, key, versionId));
    }

    public ObjectSummary put(InputStream body, String contentType, Map<String, String> metadata) throws IOException {
        ObjectMetadata all =
                ObjectMetadata.none().withUser(metadata).withHeader(ContentHeader.CONTENT_TYPE, contentType);
        return ObjectSummary.of(
                objects.put(bucket, key, body, WriteOptions.defaults().withMetadata(all)));
    }

    public ObjectDetails hold(boolean isOn) throws IOException {
        return describe(
                objects.configure(bucket, key, versionId, now -> now.settings().withLegalHold(isOn)));
    }

    /** A null retention lifts it. */
    public ObjectDetails retain(@Nullable Retention retention, boolean bypassGovernance) throws IOException {
        Change<ObjectInfo, ObjectSettings> change = now -> retention == null
                ? now.settings().withoutRetention()
                : now.settings().withRetention(retention);
        return describe(
                bypassGovernance
                        ? objects.configureBypassingGovernance(bucket, key, versionId, change)
                        : objects.configure(bucket, key, versionId, change));
    }

    /** Makes a copy of the version the current one. It keeps its owner and tags, and is locked as any new version is. */
    public ObjectDetails revert() throws IOException {
        try (OpenObject source = objects.get(bucket, key, versionId)) {
            ObjectSettings settings =
                    source.info().settings().withoutRetention().withLegalHold(false);
            return describe(
                    objects.copy(source, bucket, key, WriteOptions.defaults().withSettings(settings)));
        }
    }

    private ObjectDetails describe(ObjectInfo info) throws IOException {
        return ObjectDetails.of(info, objects.setup(bucket).bucket().owner());
    }
}
