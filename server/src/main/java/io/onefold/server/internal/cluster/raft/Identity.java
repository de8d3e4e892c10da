package io.onefold.server.internal.cluster.raft;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.protocol.RaftGroupId;

/**
 * Whose log a folder holds.
 *
 * @param founders the group until the log says otherwise; none for a newcomer
 * @param run see {@link Command}
 */
record Identity(Id group, String self, List<Peer> founders, long run) {
    private static final int VERSION = 1;

    /** The clock only helps a folder that was put back from a copy to get past the runs that it has forgotten. */
    Identity nextRun() {
        return new Identity(group, self, founders, Math.max(run + 1, System.currentTimeMillis()));
    }

    RaftGroupId groupId() {
        return RaftGroupId.valueOf(new UUID(group.high(), group.low()));
    }

    Bytes encode() {
        return Peers.write(new ByteSink().u8(VERSION).id(group).text(self), founders)
                .varint(run)
                .checksum()
                .view();
    }

    static Identity decode(Bytes bytes, String subject) throws IOException {
        ByteSource in = ByteSource.checked(bytes, subject);
        if (in.u8() != VERSION) {
            throw new OnefoldException(subject + " was written by a newer Onefold");
        }
        return new Identity(in.id(), in.text(), Peers.read(in), in.varint());
    }
}
