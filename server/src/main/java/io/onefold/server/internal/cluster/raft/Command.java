package io.onefold.server.internal.cluster.raft;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;

/**
 * A submitted command as the log holds it.
 *
 * @param run rises each time the node {@code origin} opens its log
 * @param number rises with each command of a run
 * @param floor nobody waits any longer for the commands below this number
 */
record Command(String origin, long run, long number, long floor, Bytes body) {
    Bytes encode() {
        return new ByteSink()
                .text(origin)
                .varint(run)
                .varint(number)
                .varint(floor)
                .bytes(body)
                .view();
    }

    static Command decode(Bytes bytes) throws IOException {
        ByteSource in = new ByteSource(bytes);
        return new Command(in.text(), in.varint(), in.varint(), in.varint(), in.bytes(in.remaining()));
    }
}
