package io.onefold.server.internal.cluster.raft;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.List;
import org.apache.ratis.server.protocol.TermIndex;

/**
 * All that the log up to an entry comes to.
 *
 * @param group the last entry that set the group's peers, as Ratis encodes it
 */
record Snapshot(TermIndex last, Bytes group, Bytes sessions, Bytes state) {
    /** Enough of a file's start for {@link #last(ByteSource)}. */
    static final int HEAD_BYTES = 17;

    private static final int VERSION = 1;

    Bytes encode() {
        ByteSink out = new ByteSink(new byte[64 + group.length() + sessions.length() + state.length()]);
        out.u8(VERSION).fixed(last.getTerm(), Long.BYTES).fixed(last.getIndex(), Long.BYTES);
        List.of(group, sessions, state)
                .forEach(part -> out.varint(part.length()).bytes(part));
        return out.checksum().view();
    }

    static Snapshot decode(Bytes bytes, String subject) throws IOException {
        ByteSource in = ByteSource.checked(bytes, subject);
        return new Snapshot(last(in), in.bytes(in.count()), in.bytes(in.count()), in.bytes(in.count()));
    }

    static TermIndex last(ByteSource in) throws IOException {
        if (in.u8() != VERSION) {
            throw new OnefoldException("A snapshot of the cluster's log was written by a newer Onefold");
        }
        return TermIndex.valueOf(in.fixed(Long.BYTES), in.fixed(Long.BYTES));
    }
}
