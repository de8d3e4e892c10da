package io.onefold.server.internal.cluster.collect;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** A stack of items, in pages. It is safe for many threads. */
final class Spool {
    private static final int PAGE_BYTES = 32 << 10;

    private final Scratch scratch;
    private final char letter;
    private final ReentrantLock lock = new ReentrantLock();
    private ByteSink top = new ByteSink();
    private long pages;

    Spool(Scratch scratch, char letter) {
        this.scratch = scratch;
        this.letter = letter;
    }

    /** Whole items, which stay together. */
    void push(Bytes items) throws IOException {
        lock.lock();
        try {
            top.bytes(items);
            if (top.size() >= PAGE_BYTES) {
                scratch.put(key(pages), top.toArray());
                pages++;
                top = new ByteSink();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Some of the latest items, or none if there are none. */
    ByteSource pop() throws IOException {
        lock.lock();
        try {
            Bytes page = top.view();
            top = new ByteSink();
            if (page.length() == 0 && pages > 0) {
                pages--;
                page = Bytes.of(scratch.getAll(List.of(key(pages))).getFirst());
                scratch.put(key(pages), new byte[0]);
            }
            return new ByteSource(page);
        } finally {
            lock.unlock();
        }
    }

    private byte[] key(long page) {
        return new ByteSink().u8(letter).fixed(page, Long.BYTES).toArray();
    }
}
