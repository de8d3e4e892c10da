package io.onefold.tiering.internal.read;

import io.onefold.core.BlobInput;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.work.Task;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** A range of a file in the tier as a stream. It downloads the next window while this one is read. */
public final class TierInput extends BlobInput {
    private final FileCursor cursor;
    private long remaining;
    private Iterator<FileCursor.Piece> pieces = Collections.emptyIterator();
    private ByteBuffer current = Bytes.EMPTY.buffer();
    private long zerosLeft;
    private boolean open = true;

    /** A window that has failed stays here, so every later read fails too. */
    private Task<List<FileCursor.Piece>> next;

    TierInput(FileCursor cursor, long length) {
        this.cursor = cursor;
        remaining = length;
        next = new Task<>(cursor::next);
    }

    @Override
    public long remaining() {
        return remaining;
    }

    @Override
    public int read() throws IOException {
        ByteBuffer one = ByteBuffer.allocate(1);
        return read(one) < 0 ? -1 : Byte.toUnsignedInt(one.get(0));
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return read(ByteBuffer.wrap(target, offset, length));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (!open) {
            throw new ClosedChannelException();
        }
        if (!target.hasRemaining() || remaining == 0) {
            return target.hasRemaining() ? -1 : 0;
        }
        int start = target.position();
        // It waits for a window only if it has nothing to give yet, so a failure swallows no bytes.
        while (target.hasRemaining()
                && remaining > 0
                && (target.position() == start || current.hasRemaining() || zerosLeft > 0 || pieces.hasNext())) {
            fill();
            int count = Math.min(target.remaining(), current.remaining());
            target.put(current.slice(current.position(), count));
            current.position(current.position() + count);
            remaining -= count;
        }
        return target.position() - start;
    }

    public void awaitFirstBytes() throws IOException {
        if (remaining > 0) {
            fill();
        }
    }

    private void fill() throws IOException {
        while (!current.hasRemaining()) {
            if (zerosLeft > 0) {
                current = Bytes.zerosUpTo(zerosLeft).buffer();
                zerosLeft -= current.remaining();
            } else if (pieces.hasNext()) {
                FileCursor.Piece piece = pieces.next();
                current = piece.bytes() == null ? current : piece.bytes().buffer();
                zerosLeft = piece.bytes() == null ? piece.length() : 0;
            } else {
                pieces = next.join().iterator();
                next = new Task<>(cursor::next);
                if (cursor.hasNext()) {
                    Thread.ofVirtual().name("onefold-tier-ahead").start(next);
                }
            }
        }
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
    }
}
