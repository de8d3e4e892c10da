package io.onefold.server.internal.storage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check found. Each component is a key of {@code verify --json} and {@code repair --json}.
 *
 * @param whole whether no damage is left
 * @param checkedBytes the size of the packs that were read, or null if only some objects were checked
 * @param problems the first of the {@code problemCount} faults in the store's folders and files
 * @param affected the first of the {@code affectedCount} things that cannot be read
 */
public record Checked(
        boolean whole,
        long checkedObjects,
        @Nullable Long checkedBytes,
        long problemCount,
        long repairedCount,
        List<String> problems,
        long affectedCount,
        List<Affected> affected,
        Condition protection) {

    /**
     * What cannot be read: an object, a part of an upload, or a range of names.
     *
     * @param bucket null, like the key and the version, unless it is one object
     */
    public record Affected(
            String name,
            @Nullable String bucket,
            @Nullable String key,
            @Nullable String versionId,
            String cause) {}
}
