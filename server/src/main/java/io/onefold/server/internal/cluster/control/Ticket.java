package io.onefold.server.internal.cluster.control;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;

/** Says that a session was open on a node after that had begun to tell the collection of this epoch about its pins. */
public record Ticket(Id node, long fence, long epoch) {
    public byte[] toBytes() {
        return new ByteSink().id(node).varint(fence).varint(epoch).toArray();
    }

    public static Ticket of(byte[] bytes) throws CorruptDataException {
        ByteSource source = new ByteSource(Bytes.of(bytes));
        return new Ticket(source.id(), source.varint(), source.varint());
    }
}
