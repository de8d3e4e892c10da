package io.onefold.server.internal.cluster.control;

import io.onefold.core.internal.format.Id;

/**
 * One node's copy of a group's part of the index.
 *
 * @param lacksFrom the version of the map from which on it may have missed writes
 * @param since the version from which on it has got them all again
 */
public record IndexCopy(Id node, State state, long lacksFrom, long since) {
    public enum State {
        /** It takes writes and answers. */
        CURRENT,
        /** It takes writes, and is fetching what it lacks. */
        JOINING,
        /** Its node is down. */
        STALE
    }
}
