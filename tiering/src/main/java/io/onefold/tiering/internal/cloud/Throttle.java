package io.onefold.tiering.internal.cloud;

import io.onefold.core.internal.format.Bytes;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps all the uploads that share it under one rate. */
public final class Throttle {
    public static final Throttle NONE = new Throttle(0);

    /** With less, even a lone upload would be dropped. */
    public static final long MIN_BYTES_PER_SECOND = 10_000;

    private static final int BYTES_PER_SECOND_OF_AN_UPLOAD = 1 << 20;
    private static final int SLICE_BYTES = 16 << 10;

    /** Time that was not used is made up for only this far back, which evens out coarse sleeps and allows no burst. */
    private static final long CREDIT_NANOS = Duration.ofMillis(50).toNanos();

    private final long bytesPerSecond;
    private final AtomicLong paidUntilNanos = new AtomicLong(System.nanoTime());

    /** Zero is no limit. */
    public Throttle(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    /** How many uploads should share it. S3 drops a connection that is silent for 20 seconds, and each writes in bursts. */
    public int uploadsAtOnce(int most) {
        return bytesPerSecond == 0 ? most : Math.clamp(bytesPerSecond / BYTES_PER_SECOND_OF_AN_UPLOAD, 1, most);
    }

    public InputStream stream(Bytes content) {
        InputStream all = new ByteArrayInputStream(content.array(), content.offset(), content.length());
        return bytesPerSecond == 0
                ? all
                : new FilterInputStream(all) {
                    @Override
                    public int read(byte[] target, int offset, int length) throws IOException {
                        int count = in.read(target, offset, Math.min(length, SLICE_BYTES));
                        pay(Math.max(0, count));
                        return count;
                    }
                };
    }

    private void pay(int bytes) throws InterruptedIOException {
        long now = System.nanoTime();
        long nanos = bytes * 1_000_000_000L / bytesPerSecond;
        long until = paidUntilNanos.updateAndGet(paid -> now + Math.max(paid - now, -CREDIT_NANOS) + nanos);
        Threads.sleep(Duration.ofNanos(until - now));
    }
}
