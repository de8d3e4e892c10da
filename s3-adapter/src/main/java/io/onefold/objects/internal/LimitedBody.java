package io.onefold.objects.internal;

import io.onefold.objects.ObjectStoreException;
import java.io.IOException;
import java.io.InputStream;

/** Refuses a body of unknown size as soon as it passes its limit. */
final class LimitedBody extends InputStream {
    interface Limit {
        /** Throws if this is too much. */
        void check(long sizeBytes) throws ObjectStoreException;
    }

    private final InputStream body;
    private final Limit limit;
    private long sizeBytes;

    LimitedBody(InputStream body, Limit limit) {
        this.body = body;
        this.limit = limit;
    }

    @Override
    public int read() throws IOException {
        int value = body.read();
        add(value < 0 ? 0 : 1);
        return value;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = body.read(target, offset, length);
        add(Math.max(0, count));
        return count;
    }

    private void add(int count) throws IOException {
        sizeBytes += count;
        limit.check(sizeBytes);
    }
}
