package io.onefold.server.internal.cluster.ranks;

import static java.util.Objects.requireNonNull;

import io.onefold.core.checkpoint.Collectives;
import io.onefold.core.internal.checkpoint.TreeCollectives;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.ClusterSecret;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.net.PeerAddress;
import io.onefold.server.internal.cluster.net.PeerNetwork;
import io.onefold.server.internal.cluster.net.PeerRefusedException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** One rank's end of a job's connections. */
public final class RankNetwork implements TreeCollectives.Post {
    /** A greeting starts with this, which no message of the collectives does. */
    private static final byte GREETING = 0;

    private static final byte LATER = 0;
    private static final byte WELCOME = 1;
    private static final Duration RETRY = Duration.ofMillis(50);
    private static final Duration GREETING_TIMEOUT = Duration.ofSeconds(5);
    /** A rank with another secret cannot be told so. It finds out by calling, for which this one must stay a moment. */
    private static final Duration LINGER = Duration.ofSeconds(2);

    private final int rank;
    private final List<PeerAddress> peers;
    private final Duration timeout;
    private final PeerNetwork network;
    private final TreeCollectives collectives;

    private RankNetwork(int rank, List<PeerAddress> peers, ClusterSecret secret, Duration timeout) throws IOException {
        this.rank = rank;
        this.peers = peers;
        this.timeout = timeout;
        collectives = new TreeCollectives(rank, peers.size(), peers.get(rank).host(), timeout, this);
        network = new PeerNetwork(peers.get(rank), secret);
        network.serve(Network.Service.COLLECTIVES, this::answer);
    }

    public static Collectives join(int rank, List<PeerAddress> peers, ClusterSecret secret, Duration timeout)
            throws IOException {
        if (rank < 0 || rank >= peers.size()) {
            throw new IllegalArgumentException("there are " + peers.size() + " peers, so a rank is from 0 to "
                    + (peers.size() - 1) + ", not " + rank);
        }
        for (PeerAddress peer : peers) {
            if (peer.isWildcard() || peer.port() == 0 || Collections.frequency(peers, peer) > 1) {
                throw new IllegalArgumentException(
                        "each rank needs an address of its own that the others can call, which " + peer + " is not");
            }
        }
        RankNetwork end = new RankNetwork(rank, peers, secret, timeout);
        try {
            end.awaitNeighbours();
            return end.collectives;
        } catch (IOException | RuntimeException e) {
            end.collectives.close();
            throw e;
        }
    }

    private void awaitNeighbours() throws IOException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        Map<Integer, CompletableFuture<Bytes>> awaited = new TreeMap<>();
        collectives.neighbours().forEach(other -> awaited.put(other, greet(other)));
        while (!awaited.isEmpty()) {
            pause(RETRY);
            for (int other : List.copyOf(awaited.keySet())) {
                CompletableFuture<Bytes> reply = requireNonNull(awaited.get(other));
                if (reply.isDone() && welcomes(other, reply)) {
                    awaited.remove(other);
                } else if (System.nanoTime() - deadlineNanos > 0) {
                    collectives.abort("rank " + other + " did not arrive at " + peers.get(other) + " within "
                            + timeout.toMillis() / 1000.0 + " s");
                } else if (reply.isDone()) {
                    awaited.put(other, greet(other));
                }
                collectives.requireRunning();
            }
        }
    }

    private CompletableFuture<Bytes> greet(int other) {
        return network.call(
                peers.get(other).toString(),
                Network.Service.COLLECTIVES,
                new ByteSink().u8(GREETING).view(),
                GREETING_TIMEOUT);
    }

    private boolean welcomes(int other, CompletableFuture<Bytes> reply) throws IOException {
        if (!reply.isCompletedExceptionally()) {
            ByteSource answer = new ByteSource(reply.join());
            boolean isReady = answer.u8() == WELCOME;
            if (isReady && !answer.text().equals(peers.toString())) {
                // The caller is the one to say so, since it is sure to have the other's address.
                collectives.abort("ranks " + rank + " and " + other
                        + " were given different peers; give all the same addresses in the same order");
            }
            return isReady;
        }
        Optional<PeerRefusedException> refusal = PeerRefusedException.behind(reply.exceptionNow());
        if (refusal.isPresent()) {
            collectives.abort("rank " + rank + " cannot work with rank " + other + ": "
                    + refusal.get().getMessage());
            pause(LINGER);
        }
        return false;
    }

    /** A process from the job before may still be listening when the next one calls, and must not take that one's messages. */
    private Bytes answer(Bytes request) throws IOException {
        ByteSource source = new ByteSource(request);
        if (source.u8() != GREETING) {
            return Bytes.of(collectives.answer(request.toArray()));
        }
        if (!collectives.isAtStart()) {
            return new ByteSink().u8(LATER).view();
        }
        return new ByteSink().u8(WELCOME).text(peers.toString()).view();
    }

    private void pause(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("rank " + rank + " was interrupted");
        }
    }

    @Override
    public CompletableFuture<byte[]> call(int other, byte[] message) {
        return network.call(peers.get(other).toString(), Network.Service.COLLECTIVES, Bytes.of(message), timeout)
                .thenApply(Bytes::toArray);
    }

    @Override
    public void close() {
        network.close();
    }
}
