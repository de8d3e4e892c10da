package io.onefold.core.internal.storage;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.model.StoredBlock;

/** A frame of one block that is in memory. It is equal only to itself. */
public record MemoryFrame(Id pack, Bytes bytes) implements Frame {

    /** {@code block}'s bytes must never change. */
    public static Location locate(Id pack, StoredBlock block) {
        return new Location(block.info(), new MemoryFrame(pack, block.bytes()), 0);
    }

    @Override
    public long position() {
        return 0;
    }

    @Override
    public int length() {
        return bytes.length();
    }

    @Override
    public int storedLength() {
        return bytes.length();
    }

    @Override
    public boolean compressed() {
        return false;
    }

    @Override
    public Bytes read(int offset, int count) {
        return bytes.slice(offset, count);
    }
}
