package io.onefold.objects.internal;

import java.io.IOException;
import java.io.InputStream;

/** Refuses a body of unknown size as soon as it passes its limit. */
final class LimitedBody extends InputStream {
    private final InputStream body;
    private final long maxBytes;
    private long sizeBytes;

    LimitedBody(InputStream body, long maxBytes) {
        this.body = body;
        this.maxBytes = maxBytes;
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
        Rules.checkSize(sizeBytes, maxBytes);
    }
}
