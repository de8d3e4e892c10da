package io.onefold.server.internal.storage;

import java.util.List;

/** The versions that a removal left in place. */
public record Spared(List<Version> spared) {

    /** {@code cause} says which lock holds it, or what else stood in the way. */
    public record Version(String key, String versionId, String cause) {

        public VersionName name() {
            return new VersionName(key, versionId);
        }
    }
}
