package io.onefold.server.internal.cluster.collect;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block, and why it is needed. */
record Mark(Address address, int reasons) {
    /** For itself, and so its bases are. */
    static final int KEPT = 1;

    /** With all that it refers to. */
    static final int TRACED = 2 | KEPT;

    /** For the deltas against it, and so whole. */
    static final int BASE = 4;

    ByteSink writeTo(ByteSink sink) {
        return sink.address(address).u8(reasons);
    }

    static List<Mark> readAll(ByteSource source) throws CorruptDataException {
        List<Mark> marks = new ArrayList<>();
        while (source.remaining() > 0) {
            marks.add(new Mark(source.address(), source.u8()));
        }
        return marks;
    }

    static boolean needs(int reasons, @Nullable Address baseOfCopy) {
        return (reasons & KEPT) != 0 || (reasons != 0 && baseOfCopy == null);
    }
}
