package io.onefold.server.internal.storage;

/** One version of an object, or a delete marker. */
public record VersionName(String key, String versionId) {

    /** An admin request that leaves either out must not pass for the deletion of something else. */
    public VersionName {
        if (key.isEmpty() || versionId.isEmpty()) {
            throw new IllegalArgumentException("a version needs a key and an id");
        }
    }
}
