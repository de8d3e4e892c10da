package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;

/** One of a node's folders. */
public record Disk(Id id, long capacityBytes, Health health) {
    public enum Health {
        SOUND,
        /** What is left is needed to delete and collect. */
        FULL,
        FAILED
    }
}
