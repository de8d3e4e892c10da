package io.onefold.server.internal.cluster.raft;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.List;

/** A replicated log. Without a majority its calls fail within seconds, with {@link io.onefold.core.StoreUnavailableException}. */
public interface Consensus {
    /**
     * What the log drives, on every node, one call at a time. It is deterministic and never blocks. If it throws, this node leaves
     * the log as it is, for a newer release to read, and neither votes nor leads until it is started again.
     */
    interface Machine {
        /** Returns the reply to whoever submitted the command. */
        Bytes apply(Bytes command);

        Bytes snapshot();

        void restore(Bytes snapshot);
    }

    /** A member of the log's group. An id is never used for another log than its first. */
    record Peer(String id, String address) {}

    /**
     * Has a command applied exactly once, also across a change of leader, and returns its reply once this node's machine has
     * applied it too. If this throws, the command may yet be applied, once.
     */
    Bytes submit(Bytes command) throws IOException;

    /** Returns when this node's machine has applied all that was committed before the call. It rests on no clock. */
    void catchUp() throws IOException;

    /** A hint for who does the chores: a deposed leader may believe this for a while. */
    boolean isLeader();

    /** Asks another voter to lead, if this node does. It is only a wish, which a log may ignore. */
    default void handOver() {}

    /** Those who vote, as far as this node knows. */
    List<Peer> voters();

    /** Those who only follow. */
    List<Peer> followers();

    /** Changes the group, through as many steps as that takes, and hands the lead over first if the leader is to stop voting. */
    void reconfigure(List<Peer> voters, List<Peer> followers) throws IOException;
}
