package io.onefold.s3.internal.access;

import io.onefold.objects.ObjectInfo;
import io.onefold.objects.ObjectSettings;
import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.policy.Action;
import org.jspecify.annotations.Nullable;

/**
 * What an action is on.
 *
 * @param key empty for the bucket itself
 * @param versionId empty if the request names none
 * @param existing the settings of the version, if it is at hand
 * @param requested the settings that the request would give it
 */
public record Subject(
        String key,
        String versionId,
        @Nullable ObjectSettings existing,
        ObjectSettings requested,
        @Nullable UploadInfo upload) {
    public static final Subject BUCKET = of("", "");

    public static Subject of(String key, String versionId) {
        return new Subject(key, versionId, null, ObjectSettings.none(), null);
    }

    public static Subject of(UploadInfo upload) {
        return new Subject(upload.key(), "", null, upload.settings(), upload);
    }

    public Subject being(ObjectInfo version) {
        return new Subject(key, versionId, version.settings(), requested, upload);
    }

    public Subject toHave(ObjectSettings settings) {
        return new Subject(key, versionId, existing, settings, upload);
    }

    /** Reading or changing a named version is a permission of its own. */
    Action refine(Action action) {
        if (versionId.isEmpty()) {
            return action;
        }
        return switch (action) {
            case GET_OBJECT -> Action.GET_OBJECT_VERSION;
            case GET_OBJECT_ATTRIBUTES -> Action.GET_OBJECT_VERSION_ATTRIBUTES;
            case DELETE_OBJECT -> Action.DELETE_OBJECT_VERSION;
            case GET_OBJECT_ACL -> Action.GET_OBJECT_VERSION_ACL;
            case PUT_OBJECT_ACL -> Action.PUT_OBJECT_VERSION_ACL;
            case GET_OBJECT_TAGGING -> Action.GET_OBJECT_VERSION_TAGGING;
            case PUT_OBJECT_TAGGING -> Action.PUT_OBJECT_VERSION_TAGGING;
            case DELETE_OBJECT_TAGGING -> Action.DELETE_OBJECT_VERSION_TAGGING;
            default -> action;
        };
    }
}
