package io.onefold.core.internal.blob;

import io.onefold.core.BlobInput;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A range of a blob as a stream. */
public final class BlobReader extends BlobInput {
    private static final int TRANSFER_BYTES = 256 << 10;

    private final BlobTools tools;
    private final Extent blob;
    private final long end;
    private final long reservedBytes;
    private final Consumer<BlobInput> onClose;
    private long position;
    private boolean open = true;

    /** Null before the first read, and after a skip or a failure: the next read then starts afresh at the position. */
    private @Nullable ReadAhead ahead;

    private Iterator<ReadAhead.Run> runs = Collections.emptyIterator();
    private ByteBuffer current = Bytes.EMPTY.buffer();
    private long zerosLeft;

    public BlobReader(BlobTools tools, Extent blob, long offset, long length, Consumer<BlobInput> onClose) {
        this.tools = tools;
        this.blob = blob;
        this.position = offset;
        this.end = offset + length;
        this.onClose = onClose;
        reservedBytes = length <= ReadAhead.OWN_MEMORY_BYTES
                ? 0
                : tools.readAhead().reserveUpTo(Math.min(length, 1L << 40) * 4);
    }

    @Override
    public long remaining() {
        return end - position;
    }

    @Override
    public int available() {
        return current.remaining();
    }

    @Override
    public int read() throws IOException {
        if (!fill()) {
            return -1;
        }
        position++;
        return current.get() & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return read(ByteBuffer.wrap(target, offset, length));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (!target.hasRemaining()) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int total = 0;
        do {
            int count = Math.min(target.remaining(), current.remaining());
            target.put(current.slice(current.position(), count));
            current.position(current.position() + count);
            position += count;
            total += count;
            // Only what is decoded already, so that a failure never swallows bytes that were copied.
        } while (target.hasRemaining() && (zerosLeft > 0 || runs.hasNext()) && fill());
        return total;
    }

    @Override
    public long transferTo(OutputStream target) throws IOException {
        long start = position;
        byte[] buffer = new byte[Math.clamp(remaining(), 1, TRANSFER_BYTES)];
        for (int count; (count = readNBytes(buffer, 0, buffer.length)) > 0; ) {
            target.write(buffer, 0, count);
        }
        return position - start;
    }

    /** Skips without reading what lies between. */
    @Override
    public long skip(long count) throws IOException {
        requireOpen();
        long skipped = Math.clamp(count, 0, remaining());
        if (skipped <= current.remaining()) {
            current.position(current.position() + (int) skipped);
        } else {
            forgetAhead();
        }
        position += skipped;
        return skipped;
    }

    /** Makes {@link #current} non-empty, or returns false at the end. */
    private boolean fill() throws IOException {
        requireOpen();
        while (!current.hasRemaining() && position < end) {
            if (zerosLeft > 0) {
                current = Bytes.zerosUpTo(zerosLeft).buffer();
                zerosLeft -= current.remaining();
            } else if (runs.hasNext()) {
                ReadAhead.Run run = runs.next();
                current = run.bytes() == null ? current : run.bytes().buffer();
                zerosLeft = run.bytes() == null ? run.length() : 0;
                tools.blocks().traffic().readBytes().add(run.length());
            } else {
                runs = nextSlice().iterator();
            }
        }
        return position < end;
    }

    private List<ReadAhead.Run> nextSlice() throws IOException {
        ReadAhead source = ahead != null
                ? ahead
                : new ReadAhead(tools, blob, position, remaining(), ReadAhead.OWN_MEMORY_BYTES + reservedBytes);
        ahead = null;
        List<ReadAhead.Run> slice = source.next();
        ahead = source;
        return slice;
    }

    private void forgetAhead() {
        ahead = null;
        runs = Collections.emptyIterator();
        current = Bytes.EMPTY.buffer();
        zerosLeft = 0;
    }

    private void requireOpen() throws ClosedChannelException {
        if (!open) {
            throw new ClosedChannelException();
        }
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        if (open) {
            open = false;
            forgetAhead();
            tools.readAhead().release(reservedBytes);
            onClose.accept(this);
        }
    }
}
