package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.fragment.Shape;

/** A fragment whose header and end are sound, and what they say. */
public record Described(Fragment fragment, int cellBytes, long length) {
    static Described of(Fragment fragment, Shape shape) {
        return new Described(fragment, shape.cellBytes(), shape.length());
    }

    public Shape shapeIn(Erasure cluster) {
        return new Shape(fragment.pack(), false, fragment.form().erasureIn(cluster), cellBytes, length);
    }

    void writeTo(ByteSink sink) {
        fragment.writeTo(sink).varint(cellBytes).varint(length);
    }

    public static Described readFrom(ByteSource source) throws CorruptDataException {
        return new Described(Fragment.readFrom(source), source.varint(Integer.MAX_VALUE), source.varint());
    }
}
