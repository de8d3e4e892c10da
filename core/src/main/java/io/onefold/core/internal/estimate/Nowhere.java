package io.onefold.core.internal.estimate;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.pack.PackSink;
import io.onefold.core.internal.pack.PackSource;

/** The file of a pack whose bytes are dropped. */
record Nowhere(Id id) implements PackSource, PackSink {
    @Override
    public String name() {
        return "pack " + id;
    }

    @Override
    public long size() {
        return 0;
    }

    @Override
    public Bytes read(long position, int length) throws CorruptDataException {
        throw new CorruptDataException(name() + " was not kept");
    }

    @Override
    public void append(Bytes bytes) {}
}
