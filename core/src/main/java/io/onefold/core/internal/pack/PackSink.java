package io.onefold.core.internal.pack;

import io.onefold.core.internal.format.Bytes;
import java.io.IOException;

/** Where a pack's bytes go. */
public interface PackSink {
    void append(Bytes bytes) throws IOException;
}
