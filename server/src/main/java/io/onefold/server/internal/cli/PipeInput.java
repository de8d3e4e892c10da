package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.GuardedInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;

/**
 * A pipe whose end does not count when a signal caused it. Ctrl-C stops both sides of {@code tar c . | onefold put -},
 * and the half of an archive that had arrived must not replace a whole one.
 */
final class PipeInput extends GuardedInput {
    /** Both processes get the signal at once, but the JVM needs a moment to pass it on. */
    private static final Duration SIGNAL_DELAY = Duration.ofMillis(100);

    private final StopSignal stop;
    private boolean ended;

    PipeInput(InputStream pipe, StopSignal stop) {
        super(pipe, failure -> failure);
        this.stop = stop;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (ended) {
            return -1;
        }
        int count = super.read(buffer, offset, length);
        if (count < 0) {
            if (stop.isRaisedWithin(SIGNAL_DELAY)) {
                throw new InterruptedIOException("interrupted");
            }
            ended = true;
        }
        return count;
    }
}
