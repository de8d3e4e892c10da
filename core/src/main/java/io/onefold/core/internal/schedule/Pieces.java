package io.onefold.core.internal.schedule;

import io.onefold.core.Address;
import io.onefold.core.spi.FingerprintDevice.Answer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Cuts a neighbour's batch into jobs of the size of this node's own. Whole, it would keep one core from local work and from
 * checks for a long time, and its sender's buffers from faster devices.
 */
final class Pieces {
    private static final long BYTES = 1 << 20;

    private Pieces() {}

    /** The whole has its result once all the pieces have theirs. */
    static List<Job> of(Job whole) {
        List<Job> pieces = new ArrayList<>();
        int first = 0;
        long bytes = 0;
        for (int i = 0; i < whole.chunks.size(); i++) {
            bytes += whole.chunks.get(i).remaining();
            if (bytes >= BYTES || i + 1 == whole.chunks.size()) {
                pieces.add(new Job(whole.prefix, whole.chunks.subList(first, i + 1), whole.home));
                first = i + 1;
                bytes = 0;
            }
        }
        CompletableFuture<?> unused = CompletableFuture.allOf(
                        pieces.stream().map(Job::result).toArray(CompletableFuture<?>[]::new))
                .handle((done, failure) -> failure == null
                        ? whole.result.complete(join(pieces, whole.chunks.size()))
                        : whole.result.completeExceptionally(failure.getCause()));
        return pieces;
    }

    private static Answer join(List<Job> pieces, int chunkCount) {
        ByteBuffer digests = ByteBuffer.allocate(chunkCount * Address.BYTES);
        Duration serviceTime = Duration.ZERO;
        for (Job piece : pieces) {
            Answer answer = piece.result.resultNow();
            digests.put(answer.digests());
            serviceTime = serviceTime.plus(answer.serviceTime());
        }
        return new Answer(digests.array(), serviceTime);
    }
}
