package io.onefold.tiering.internal.format;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;

/** Where a block is in the tier. Its offset is in the container's table, since that is known only once it is compressed. */
public record Slot(long container, int ordinal) implements Comparable<Slot> {
    /** No container has this id. */
    public static final Slot NONE = new Slot(0, 0);

    private static final int ORDINAL_MASK = 0xFFFF;

    public boolean isNone() {
        return container == 0;
    }

    /** Neighbours in a container give the same two bytes over and over, which compress to nothing. */
    public void writeAfter(Slot previous, ByteSink sink) {
        sink.varint(container ^ previous.container).varint((ordinal - previous.ordinal) & ORDINAL_MASK);
    }

    public static Slot readAfter(Slot previous, ByteSource source) throws CorruptDataException {
        return new Slot(
                source.varint() ^ previous.container, (previous.ordinal + source.varint(ORDINAL_MASK)) & ORDINAL_MASK);
    }

    public void writeTo(ByteSink sink) {
        writeAfter(NONE, sink);
    }

    public static Slot readFrom(ByteSource source) throws CorruptDataException {
        return readAfter(NONE, source);
    }

    @Override
    public int compareTo(Slot other) {
        return container != other.container ? Long.compare(container, other.container) : ordinal - other.ordinal;
    }
}
