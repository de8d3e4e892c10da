package io.onefold.core;

import java.nio.ByteBuffer;
import java.util.List;

/** Immutable bytes, with references that keep other blocks alive. */
public final class Block {
    /** The most that a block holds, counting {@link Address#BYTES} for each reference. */
    public static final int MAX_BYTES = 4 << 20;

    private final List<Address> references;
    private final byte[] bytes;

    /** Copies the references, and the bytes that remain in the buffer, whose position stays as it is. */
    public Block(List<Address> references, ByteBuffer bytes) {
        long size = (long) references.size() * Address.BYTES + bytes.remaining();
        if (size > MAX_BYTES) {
            throw new IllegalArgumentException("a block holds at most 4 MiB, not " + size + " bytes");
        }
        this.references = List.copyOf(references);
        this.bytes = new byte[bytes.remaining()];
        bytes.get(bytes.position(), this.bytes);
    }

    /** The blocks that this one keeps alive, in order. */
    public List<Address> references() {
        return references;
    }

    /** A read-only view of the bytes. */
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes).asReadOnlyBuffer();
    }
}
