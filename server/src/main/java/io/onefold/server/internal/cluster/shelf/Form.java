package io.onefold.server.internal.cluster.shelf;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.folders.Erasure;
import io.onefold.core.internal.format.ByteSource;

/** How a pack is protected. Fragment i is in component i of its group, whatever the form. The order is part of the protocol. */
public enum Form {
    /** In the cluster's code, with a fragment in every component. */
    CODED,
    /** Whole, in M+1 components, because too few were up for the code. */
    MIRRORED,
    /** Whole, in the journals of M+1 components, until its writer seals it into a larger pack. */
    SMALL;

    public static Form readFrom(ByteSource source) throws CorruptDataException {
        return values()[source.varint(values().length - 1)];
    }

    @SuppressWarnings("EnumOrdinal")
    public int code() {
        return ordinal();
    }

    /** The code that a fragment's header names. Every fragment of a code with K = 1 is the whole pack. */
    public Erasure erasureIn(Erasure cluster) {
        return this == CODED ? cluster : new Erasure(1, cluster.fragments() - 1);
    }
}
