package io.onefold.core.internal.pack;

import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import java.io.IOException;

/** The bytes of one pack. */
public interface PackSource {
    Id id();

    /** How a message should name the pack. */
    String name();

    long size() throws IOException;

    /** Throws {@link CorruptDataException} if those bytes are gone. */
    Bytes read(long position, int length) throws IOException;
}
