package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.ByteSink;
import io.onefold.core.internal.format.ByteSource;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.net.Network.Service;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.util.function.CheckedSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The log on Apache Ratis, in a folder of its own and over the network's RAFT service. Opening waits for no other node, and
 * leaves the machine at the last snapshot: the rest is applied once there is a leader, so call {@link #catchUp} before reading.
 */
public final class RatisConsensus implements Consensus, Closeable {
    public static final int MAX_COMMAND_BYTES = Tuning.MAX_COMMAND_BYTES;

    private static final Logger LOG = LoggerFactory.getLogger(RatisConsensus.class);
    private static final Duration RETRY = Duration.ofMillis(20);
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    /** A step may have to send a snapshot. */
    private static final Duration STEP = Duration.ofMinutes(2);

    private final Host host;
    private final Watch watch;
    private final ReadIndex readIndex;
    private final Submitter submitter;
    private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(
            2, Thread.ofPlatform().name("onefold-raft-", 0).daemon().factory());

    private RatisConsensus(Host host) {
        this.host = host;
        this.watch = new Watch(host);
        this.readIndex = new ReadIndex(host, watch);
        this.submitter = new Submitter(host, watch);
        host.wire().network().serve(Service.RAFT, new Inbox(host, watch, readIndex));
        everyTick(watch::tick);
        everyTick(host::upkeep);
    }

    /** Whether {@link #found} or {@link #join} has succeeded in this folder, which is then for {@link #reopen}. */
    public static boolean exists(Path folder) {
        return Files.exists(folder.resolve(LogFolder.IDENTITY));
    }

    /** Starts a new group, whose founders all vote. Each of them calls this with the same list. */
    public static RatisConsensus found(
            Path folder, Id group, String self, List<Peer> founders, Network network, Machine machine)
            throws IOException {
        Peers.requireGroup(founders, List.of());
        if (founders.stream().noneMatch(peer -> peer.id().equals(self))) {
            throw new IllegalArgumentException(self + " is not among " + founders);
        }
        return open(folder, new Identity(group, self, founders, 0), true, network, machine, Tuning.STANDARD);
    }

    /** Starts an empty log, whose calls fail until a member's {@link #reconfigure} adds it. */
    public static RatisConsensus join(Path folder, Id group, String self, Network network, Machine machine)
            throws IOException {
        return open(folder, new Identity(group, self, List.of(), 0), true, network, machine, Tuning.STANDARD);
    }

    /** Fails if the log is missing, damaged, in use, or another group's or node's. It never makes a new one. */
    public static RatisConsensus reopen(Path folder, Id group, String self, Network network, Machine machine)
            throws IOException {
        return open(folder, new Identity(group, self, List.of(), 0), false, network, machine, Tuning.STANDARD);
    }

    static RatisConsensus open(
            Path path, Identity wanted, boolean isNew, Network network, Machine machine, Tuning tuning)
            throws IOException {
        if (!isNew && !exists(path)) {
            throw LogFolder.gone(path);
        }
        LogFolder folder = new LogFolder(path.toAbsolutePath(), wanted.groupId());
        try {
            Identity identity = isNew ? folder.format(wanted.nextRun()) : folder.reopen(wanted.group(), wanted.self());
            return new RatisConsensus(new Host(folder, identity, network, machine, tuning));
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    @Override
    public Bytes submit(Bytes command) throws IOException {
        if (command.length() > MAX_COMMAND_BYTES) {
            throw new IllegalArgumentException("A command of " + command.length() + " bytes is too long");
        }
        return submitter.submit(command);
    }

    @Override
    public void catchUp() throws IOException {
        long deadline = deadline();
        long index = persist(readIndex::find);
        try {
            while (!host.replica().awaitApplied(index, LOOK_NANOS)) {
                watch.requireHope(deadline, null);
                host.internals().wakeApplier(host.latest());
            }
        } catch (InterruptedException e) {
            throw Wire.interrupted();
        }
    }

    @Override
    public boolean isLeader() {
        DivisionInfo info = host.latest().getInfo();
        return info.isAlive() && info.isLeaderReady();
    }

    @Override
    public void handOver() {
        try {
            if (isLeader()) {
                watch.handOver();
                LOG.info("This node has handed the lead over");
            }
        } catch (IOException e) {
            LOG.debug("No other voter took the lead", e);
        }
    }

    /** The leader, if this node has heard from it in the last seconds. */
    public Optional<Peer> leader() {
        return watch.activeLeader().map(Watch.Leader::peer);
    }

    /** How many entries the log has had, as far as this node has applied them. */
    public long entries() {
        return host.latest().getInfo().getLastAppliedIndex() + 1;
    }

    @Override
    public List<Peer> voters() {
        return Peers.voters(host.latest());
    }

    @Override
    public List<Peer> followers() {
        return Peers.followers(host.latest());
    }

    /**
     * {@inheritDoc} Any member may call this. Peers that are added or change their role must be up. After a failure the group
     * is somewhere on the way, and may lack a peer whose role was changing: call again.
     */
    @Override
    public void reconfigure(List<Peer> voters, List<Peer> followers) throws IOException {
        Peers.requireGroup(voters, followers);
        Bytes wanted =
                Peers.write(Peers.write(new ByteSink(), voters), followers).view();
        while (true) {
            ByteSource outcome = new ByteSource(persist(() -> askForStep(wanted)));
            int code = outcome.u8();
            if (code == Reconfigurer.REFUSED) {
                throw new StoreUnavailableException("The cluster's members cannot change: " + outcome.text());
            } else if (code == Reconfigurer.DONE) {
                break;
            }
        }
        if (Stream.concat(voters.stream(), followers.stream())
                .map(Peer::id)
                .anyMatch(host.identity().self()::equals)) {
            catchUp();
        }
    }

    private Bytes askForStep(Bytes wanted) throws IOException {
        Watch.Leader leader = watch.leader().orElseThrow(() -> new StoreUnavailableException("no leader is known"));
        CompletableFuture<Bytes> reply = host.wire().send(leader.peer(), Wire.Kind.RECONFIGURE, wanted, STEP);
        while (!Wire.settles(reply, host.tuning().tick().toNanos())) {
            watch.requireHope(deadline(), null);
            if (watch.leader().filter(now -> now.term() > leader.term()).isPresent()) {
                return new ByteSink().u8(Reconfigurer.MORE).view();
            }
        }
        return Wire.await(reply);
    }

    private <T> T persist(CheckedSupplier<T, IOException> attempt) throws IOException {
        long deadline = deadline();
        IOException failure = null;
        while (true) {
            watch.requireHope(deadline, failure);
            try {
                return attempt.get();
            } catch (IOException e) {
                failure = e;
                Wire.pause(RETRY);
            }
        }
    }

    private long deadline() {
        return System.nanoTime() + host.tuning().patience().toNanos();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void everyTick(Runnable task) {
        long nanos = host.tuning().tick().toNanos();
        timers.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                    } catch (IllegalStateException e) {
                        LOG.debug("The log closed during a chore", e);
                    } catch (RuntimeException | Error e) {
                        LOG.warn("A chore of the cluster's log failed, and will be tried again", e);
                    }
                },
                nanos,
                nanos,
                TimeUnit.NANOSECONDS);
    }

    /** Leaves the network open. */
    @Override
    public void close() throws IOException {
        timers.shutdown();
        host.close();
    }
}
