package io.onefold.core;

import java.io.InputStream;
import java.nio.channels.ReadableByteChannel;

/**
 * Gives a blob's bytes as a stream or a channel. It reads ahead, and checks every block before it returns any of it. One
 * thread at a time may use it.
 */
public abstract class BlobInput extends InputStream implements ReadableByteChannel {

    /** Only Onefold extends this class. */
    protected BlobInput() {}

    /** The number of bytes not read yet. */
    public abstract long remaining();

    @Override
    public abstract void close();
}
