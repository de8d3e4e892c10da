package io.onefold.server.internal.cluster.rpc;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.server.internal.cluster.control.Group;

/**
 * A call as its handler sees it.
 *
 * @param mapVersion of the map that the sender went by
 */
public record Request(long mapVersion, ByteSource body) {
    /** Refuses a call about a group that has changed since its sender's map. */
    public void requireCurrent(Group group) throws StoreUnavailableException {
        if (group.changedAt() > mapVersion) {
            throw new StoreUnavailableException("the request went by an old map");
        }
    }
}
