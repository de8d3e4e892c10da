package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.net.ClusterSecret;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.net.PeerAddress;
import io.onefold.server.internal.cluster.net.PeerNetwork;
import io.onefold.server.internal.cluster.raft.Consensus.Peer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.ratis.util.function.CheckedRunnable;

/** Nodes with real sockets and logs, between which a test can lose and repeat messages. */
final class Group implements Closeable {
    static final Id ID = new Id(8, 8);
    static final Tuning QUICK = new Tuning(Duration.ofMillis(240), Duration.ofMillis(1500), 32 << 10);

    private static final ClusterSecret SECRET = ClusterSecret.of("a secret for the tests");

    enum Fate {
        DELIVERED,
        LOST,
        REPLY_LOST,
        REPEATED
    }

    interface Weather {
        Fate of(String fromAddress, String toAddress, int kind);
    }

    volatile Weather weather = (from, to, kind) -> Fate.DELIVERED;
    final List<Member> members = new CopyOnWriteArrayList<>();

    private final Path root;
    private final Tuning tuning;
    private final List<PeerNetwork> networks = new ArrayList<>();

    Group(Path root, Tuning tuning) {
        this.root = root;
        this.tuning = tuning;
    }

    final class Member implements Network {
        final Peer peer;
        final Path folder;
        final PeerNetwork network;
        volatile Journal journal = new Journal();
        volatile RatisConsensus log;

        Member(String id, PeerNetwork network) {
            this.peer = new Peer(id, network.address().toString());
            this.folder = root.resolve(id);
            this.network = network;
            members.add(this);
        }

        Member open(boolean isNew, List<Peer> founders) throws IOException {
            journal = new Journal();
            log = RatisConsensus.open(folder, new Identity(ID, peer.id(), founders, 0), isNew, this, journal, tuning);
            return this;
        }

        void reopen() throws IOException {
            open(false, List.of());
        }

        int submit(String command) throws IOException {
            return Integer.parseInt(Journal.text(log.submit(Journal.bytes(command))));
        }

        /** A busy machine may need more than one call's patience, so a command may be applied again. */
        void write(String command) {
            eventually(() -> submit(command));
        }

        List<String> read() {
            eventually(log::catchUp);
            return journal.lines();
        }

        @Override
        public CompletableFuture<Bytes> call(String to, Service service, Bytes request, Duration deadline) {
            Fate fate = to.equals(peer.address())
                    ? Fate.DELIVERED
                    : weather.of(peer.address(), to, request.array()[request.offset()]);
            return switch (fate) {
                case DELIVERED -> network.call(to, service, request, deadline);
                case LOST -> silence(deadline);
                case REPLY_LOST ->
                    network.call(to, service, request, deadline)
                            .thenCompose(
                                    reply -> CompletableFuture.failedFuture(new StoreUnavailableException("reset")));
                case REPEATED ->
                    network.call(to, service, request, deadline)
                            .thenCompose(reply -> network.call(to, service, request, deadline));
            };
        }

        @Override
        public void serve(Service service, Handler handler) {
            network.serve(service, handler);
        }
    }

    private static CompletableFuture<Bytes> silence(Duration deadline) {
        CompletableFuture<Bytes> never = new CompletableFuture<>();
        CompletableFuture.delayedExecutor(deadline.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> never.completeExceptionally(new StoreUnavailableException("no answer")));
        return never;
    }

    List<Member> found(int count) throws IOException {
        List<Member> founders = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            founders.add(new Member("founder" + i, listen()));
        }
        for (Member founder : founders) {
            founder.open(true, peers(founders));
        }
        founders.getFirst().read();
        return founders;
    }

    Member newcomer(String id) throws IOException {
        return newcomer(id, listen());
    }

    Member newcomer(String id, PeerNetwork network) throws IOException {
        return new Member(id, network).open(true, List.of());
    }

    Member leaderAmong(List<Member> candidates) {
        AtomicReference<Member> leader = new AtomicReference<>();
        eventually(() -> leader.set(candidates.stream()
                .filter(member -> member.log.isLeader())
                .findFirst()
                .orElseThrow(() -> new StoreUnavailableException("no leader"))));
        return leader.get();
    }

    void isolate(List<Member> side) {
        Set<String> inside = side.stream().map(member -> member.peer.address()).collect(Collectors.toSet());
        weather = (from, to, kind) -> inside.contains(from) == inside.contains(to) ? Fate.DELIVERED : Fate.LOST;
    }

    void heal() {
        isolate(List.of());
    }

    static List<Peer> peers(List<Member> some) {
        return some.stream().map(member -> member.peer).toList();
    }

    static List<Member> except(List<Member> all, Member one) {
        return all.stream().filter(member -> !member.equals(one)).toList();
    }

    static void eventually(CheckedRunnable<IOException> attempt) {
        for (long start = System.nanoTime(); ; LockSupport.parkNanos(10_000_000)) {
            try {
                attempt.run();
                return;
            } catch (IOException | AssertionError e) {
                if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(45)) {
                    throw new AssertionError("never came true: " + e, e);
                }
            }
        }
    }

    static void stop(List<Member> some) {
        some.forEach(member -> eventually(member.log::close));
    }

    private PeerNetwork listen() throws IOException {
        networks.add(new PeerNetwork(PeerAddress.parse("127.0.0.1:0"), SECRET));
        return networks.getLast();
    }

    @Override
    public void close() {
        stop(members);
        networks.forEach(PeerNetwork::close);
    }
}
