package io.onefold.core.internal.schedule;

import io.onefold.core.spi.FingerprintDevice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/** A device in simulated time, which a test can make misbehave. */
final class SimulatedDevice implements FingerprintDevice {
    enum Mood {
        WELL,
        FAILS,
        THROWS,
        HANGS,
        REFUSES,
        LIES,
        LIES_BUT_NOT_TO_PROBES,
        ANSWERS_SHORT
    }

    final List<Long> batchSizes = new ArrayList<>();
    final List<CompletableFuture<Answer>> hung = new ArrayList<>();
    Mood mood = Mood.WELL;
    double freeShare = 1;
    int unanswered;
    int mostUnanswered;
    private final Events events;
    private final String name;
    private final Kind kind;
    private final Servers streams;

    SimulatedDevice(Events events, String name, Kind kind, Servers streams) {
        this.events = events;
        this.name = name;
        this.kind = kind;
        this.streams = streams;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public int concurrentBatches() {
        return streams.count();
    }

    @Override
    public double freeShare() {
        return freeShare;
    }

    @Override
    public CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks) {
        if (mood == Mood.THROWS) {
            throw new IllegalStateException("the driver is gone");
        }
        CompletableFuture<Answer> result = new CompletableFuture<>();
        batchSizes.add(Job.sizeOf(chunks));
        mostUnanswered = Math.max(mostUnanswered, ++unanswered);
        streams.run(Job.sizeOf(chunks), nanos -> {
            unanswered--;
            byte[] digests = events.digest(prefix, chunks);
            if (mood == Mood.LIES
                    || (mood == Mood.LIES_BUT_NOT_TO_PROBES && Arrays.equals(prefix, SimulatedNode.PREFIX))) {
                Arrays.fill(digests, (byte) 1);
            }
            switch (mood) {
                case FAILS -> result.completeExceptionally(new IOException("the device fell off the bus"));
                case REFUSES -> result.completeExceptionally(new RejectedExecutionException());
                case HANGS -> hung.add(result);
                case ANSWERS_SHORT -> result.complete(new Answer(new byte[0], Duration.ofNanos(nanos)));
                default -> result.complete(new Answer(digests, Duration.ofNanos(nanos)));
            }
        });
        return result;
    }

    @Override
    public void close() {}
}
