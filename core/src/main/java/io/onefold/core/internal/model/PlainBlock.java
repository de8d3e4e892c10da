package io.onefold.core.internal.model;

import io.onefold.core.Address;
import io.onefold.core.internal.format.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A block as its writer and its readers see it.
 *
 * @param body the references, then the bytes
 */
public record PlainBlock(BlockKind kind, int referenceCount, Bytes body) {

    public static PlainBlock data(Bytes bytes) {
        return new PlainBlock(BlockKind.DATA, 0, bytes);
    }

    public static PlainBlock of(BlockKind kind, List<Address> references, ByteBuffer bytes) {
        ByteBuffer body = ByteBuffer.allocate(references.size() * Address.BYTES + bytes.remaining());
        references.forEach(reference -> body.put(reference.toBytes()));
        return new PlainBlock(kind, references.size(), Bytes.of(body.put(bytes).array()));
    }

    public List<Address> references() {
        ByteBuffer source = body.buffer();
        List<Address> references = new ArrayList<>(referenceCount);
        for (int i = 0; i < referenceCount; i++) {
            references.add(Address.readFrom(source));
        }
        return references;
    }

    public Bytes bytes() {
        int start = referenceCount * Address.BYTES;
        return body.slice(start, body.length() - start);
    }
}
