package io.onefold.server.internal.cluster.raft;

import io.onefold.core.OnefoldException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.net.Network.Service;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The log's requests, each of which names the group and the peer that it is for. */
record Wire(Network network, Id group) {
    /** The codes are part of the protocol. */
    enum Kind {
        VOTE(1),
        APPEND(2),
        ELECT(3),
        SNAPSHOT(4),
        TERM(5),
        READ_INDEX(6),
        SUBMIT(7),
        RECONFIGURE(8);

        final int code;

        Kind(int code) {
            this.code = code;
        }
    }

    record Request(Kind kind, ByteSource body) {}

    CompletableFuture<Bytes> send(Peer to, Kind kind, Bytes body, Duration deadline) {
        ByteSink out = new ByteSink(new byte[64 + body.length()])
                .u8(kind.code)
                .id(group)
                .text(to.id());
        return network.call(to.address(), Service.RAFT, out.bytes(body).view(), deadline);
    }

    Bytes ask(Peer to, Kind kind, Bytes body, Duration deadline) throws IOException {
        return await(send(to, kind, body, deadline));
    }

    Request open(Bytes request, String self) throws IOException {
        ByteSource in = new ByteSource(request);
        int code = in.u8();
        if (!in.id().equals(group)) {
            throw new OnefoldException("it belongs to another cluster, " + group);
        }
        String addressee = in.text();
        if (!addressee.equals(self)) {
            throw new OnefoldException("it is node " + self + ", not " + addressee);
        }
        for (Kind kind : Kind.values()) {
            if (kind.code == code) {
                return new Request(kind, in);
            }
        }
        throw new OnefoldException("it knows no request of kind " + code);
    }

    static Bytes number(long value) {
        return new ByteSink().varint(value).view();
    }

    static <T> T await(Future<T> future) throws IOException {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        }
    }

    /** Whether the future is done, after waiting a while for it. */
    static boolean settles(Future<?> future, long timeoutNanos) throws InterruptedIOException {
        try {
            future.get(timeoutNanos, TimeUnit.NANOSECONDS);
            return true;
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (ExecutionException | TimeoutException e) {
            return future.isDone();
        }
    }

    static void pause(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("Interrupted while waiting for the cluster");
    }
}
