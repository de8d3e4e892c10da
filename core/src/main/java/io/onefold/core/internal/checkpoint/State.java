package io.onefold.core.internal.checkpoint;

import io.onefold.core.internal.format.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** One rank's state: some regions of bytes, in memory or in a file. */
public interface State extends Closeable {
    /** Opens the state to dump. */
    interface Source {
        State open() throws IOException;
    }

    /** Makes room for the state to restore. */
    interface Target {
        State create(List<Integer> sizes) throws IOException;
    }

    /** A stretch of one region. */
    record Span(int region, int offset, int length) {}

    List<Integer> sizes();

    Bytes read(Span span) throws IOException;

    void write(Span span, Bytes bytes) throws IOException;

    /** Refuses a state that is known to have been written to since it was opened. */
    default void requireUnchanged() throws IOException {}

    /** Ends a restore, and returns the buffers if there are any. */
    List<ByteBuffer> finish() throws IOException;
}
