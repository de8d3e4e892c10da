package io.onefold.server.internal.cluster.control;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.raft.Consensus;
import java.io.IOException;

/** A node's hold on the cluster's state. */
public record Control(Charter charter, Id self, Replica replica, Consensus consensus) {
    /** As far as this node has heard. */
    public ClusterState state() {
        return replica.state();
    }

    public Layout layout() {
        return state().layout();
    }

    /** A state that includes every change that had ended before the call. */
    public ClusterState latest() throws IOException {
        consensus.catchUp();
        return state();
    }

    /** The map, which has groups. */
    public Layout founded() throws IOException {
        Layout layout = layout();
        if (layout.groups().isEmpty()) {
            layout = latest().layout();
        }
        if (layout.groups().isEmpty()) {
            throw new StoreUnavailableException("the cluster is still forming: start all the nodes that --peers names");
        }
        return layout;
    }

    /** Returns whether the command was accepted. Either way, {@link #state} then shows what decided it. */
    public boolean submit(Command command) throws IOException {
        return new ByteSource(consensus.submit(replica.encode(command))).u8() == 1;
    }

    public Erasure erasure() {
        return charter.erasure();
    }
}
