package io.onefold.server.internal.cluster.share;

import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.spi.FingerprintDevice;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.rpc.Op;
import io.onefold.server.internal.cluster.rpc.Rpc;
import io.onefold.server.internal.cluster.rpc.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/** Another node, as a device. */
final class Neighbour implements FingerprintDevice {
    /** A batch is sent in pieces, so that the first is hashed while the next are on their way. */
    private static final int PIECE_BYTES = 4 << 20;

    private final Rpc rpc;
    private final Member member;
    private final Load first;
    private volatile double freeShare;

    Neighbour(Rpc rpc, Member member, Load first) {
        this.rpc = rpc;
        this.member = member;
        this.first = first;
        freeShare = first.freeShare();
    }

    /** Returns false if the node is now another kind of device. */
    boolean take(Load report) {
        freeShare = report.freeShare();
        return report.hasGpu() == first.hasGpu() && report.concurrentBatches() == first.concurrentBatches();
    }

    @Override
    public String name() {
        return member.address();
    }

    @Override
    public Kind kind() {
        return first.hasGpu() ? Kind.REMOTE_GPU : Kind.REMOTE_CPU;
    }

    @Override
    public int concurrentBatches() {
        return first.concurrentBatches();
    }

    @Override
    public double freeShare() {
        return freeShare;
    }

    @Override
    public CompletableFuture<Answer> fingerprint(byte[] prefix, List<ByteBuffer> chunks) {
        return rpc.clock().submit("neighbour", () -> {
            List<Rpc.Call> calls = new ArrayList<>();
            for (Iterator<ByteBuffer> left = chunks.iterator(); left.hasNext(); ) {
                ByteSink piece = new ByteSink().bytes(Bytes.of(prefix));
                while (left.hasNext() && piece.size() < PIECE_BYTES) {
                    ByteBuffer chunk = left.next();
                    Wire.sized(piece, new ByteSource(chunk.duplicate()).bytes(chunk.remaining()));
                }
                calls.add(rpc.send(rpc.control().layout(), member.id(), Op.FINGERPRINT, piece));
            }
            return join(rpc.awaitAll(calls));
        });
    }

    private Answer join(List<ByteSource> replies) throws IOException {
        ByteSink digests = new ByteSink();
        long serviceNanos = 0;
        for (ByteSource reply : replies) {
            if (!Wire.flag(reply)) {
                throw new RejectedExecutionException(name() + " is busy");
            }
            serviceNanos += reply.varint();
            digests.bytes(Wire.rest(reply));
        }
        return new Answer(digests.toArray(), Duration.ofNanos(serviceNanos));
    }

    @Override
    public void close() {}
}
