package io.onefold.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Takes a blob's bytes as a stream or a channel, and blocks when the store falls behind. Closing it without
 * {@link #finish} abandons the blob. One thread at a time may use it.
 */
public abstract class BlobOutput extends OutputStream implements WritableByteChannel {

    /** Only Onefold extends this class. */
    protected BlobOutput() {}

    /**
     * Shows every byte, in order, to {@code observer}, which is typically a digest. It runs beside the writer on the
     * store's threads, and has seen everything when {@link #finish} returns. It must not change the bytes. Call this before the first write.
     */
    public abstract void observe(Consumer<ByteBuffer> observer);

    /**
     * Computes the MD5 of the bytes, which the result gives once {@link #finish} has returned. That is faster than an observer, since it
     * skips as much as a recent blob also started with. Call this before the first write.
     */
    public abstract Supplier<byte[]> computeMd5();

    /** Writes the rest of {@code source}, which stays open, with no buffer in between. Returns how many bytes that was. */
    public abstract long transferFrom(InputStream source) throws IOException;

    /** Ends the blob and closes this output. The blob is durable once its session commits. */
    public abstract Blob finish() throws IOException;

    @Override
    public abstract void close();
}
