package io.onefold.server.internal.cluster.raft;

import io.onefold.core.OnefoldException;
import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.raft.Consensus.Machine;
import java.io.Closeable;
import java.io.IOException;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.function.CheckedRunnable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Ratis running on a folder, and the log short. Ratis is restarted when it has stopped itself, when its disk has failed,
 * and to take in a leader's snapshot, since its own way of doing that syncs nothing before it drops the log.
 */
final class Host implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Host.class);
    /** How much log is kept for a peer that is up but behind. */
    private static final long MAX_BACKLOG_BYTES = 256L << 20;

    private record Life(RaftServer server, RaftServer.Division division, RatisMachine machine) {}

    private final LogFolder folder;
    private final Identity identity;
    private final Wire wire;
    private final Replica replica;
    private final Tuning tuning;
    private final RatisInternals internals = new RatisInternals();
    private final Appenders appenders = new Appenders();
    private final ClientId client = ClientId.randomId();

    private volatile Life life;
    private volatile @Nullable Throwable failure;
    private volatile boolean restarting;
    private volatile boolean closed;
    private volatile boolean snapshotWanted;
    private long snapshotBytes;
    private long retryAtNanos = System.nanoTime();

    Host(LogFolder folder, Identity identity, Network network, Machine machine, Tuning tuning) throws IOException {
        this.folder = folder;
        this.identity = identity;
        this.wire = new Wire(network, identity.group());
        this.replica = new Replica(machine);
        this.tuning = tuning;
        this.life = start();
    }

    LogFolder folder() {
        return folder;
    }

    Identity identity() {
        return identity;
    }

    Wire wire() {
        return wire;
    }

    Replica replica() {
        return replica;
    }

    Tuning tuning() {
        return tuning;
    }

    RatisInternals internals() {
        return internals;
    }

    Appenders appenders() {
        return appenders;
    }

    ClientId client() {
        return client;
    }

    /** Ratis as it runs or last ran. */
    RaftServer.Division latest() {
        return life.division();
    }

    RaftServer.Division running() throws StoreUnavailableException {
        requireSound();
        RaftServer.Division division = latest();
        if (restarting || !division.getInfo().isAlive()) {
            throw new StoreUnavailableException("its log is restarting");
        }
        return division;
    }

    /** Throws if waiting would not help. */
    void requireSound() throws StoreUnavailableException {
        if (closed) {
            throw new StoreUnavailableException("This node is stopping");
        }
        Throwable cause = fault();
        if (cause != null) {
            throw new StoreUnavailableException(
                    "The cluster's log in " + folder.path() + " has failed: " + cause, cause);
        }
    }

    void wantSnapshot() {
        snapshotWanted = true;
    }

    /** Committed state may be taken from anyone. The log goes only if it lacks the snapshot's last entry, as in Raft. */
    synchronized void install(Snapshot snapshot, Bytes encoded) throws IOException {
        RaftLog log = running().getRaftLog();
        if (replica.appliedIndex() < snapshot.last().getIndex() && !log.contains(snapshot.last())) {
            LOG.info("Catching up with the cluster's log from a snapshot of {} bytes", encoded.length());
            restart(() -> folder.replaceLogBy(encoded));
            requireSound();
        }
    }

    /** Called every tick. */
    synchronized void upkeep() {
        if (closed || System.nanoTime() - retryAtNanos < 0) {
            return;
        }
        Throwable cause = fault();
        if (cause != null && failure == null) {
            LOG.error(
                    "The cluster's log in {} has failed, and this node serves nothing meanwhile", folder.path(), cause);
            fail(cause);
        } else if (cause != null || !latest().getInfo().isAlive() || isMiscast()) {
            restart(() -> {});
        } else {
            try {
                startVotingIfDue();
                shorten();
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot shorten the cluster's log in {}: {}", folder.path(), e.toString());
                snapshotWanted = true;
                retryAtNanos = System.nanoTime() + tuning.patience().toNanos();
            }
        }
    }

    private @Nullable Throwable fault() {
        Throwable cause = failure != null ? failure : replica.broken();
        return cause != null ? cause : life.machine().failure();
    }

    /** A listener that is made a voter takes up that role only when the change is complete, which may need its vote. */
    private boolean isMiscast() {
        return latest().getInfo().isListener()
                && latest().getRaftConf().getPeer(latest().getId()) != null
                && latest().getInfo()
                                .getRoleInfoProto()
                                .getFollowerInfo()
                                .getLeaderInfo()
                                .getLastRpcElapsedTimeMs()
                        > tuning.silence().toMillis();
    }

    private void startVotingIfDue() {
        RaftServer.Division division = latest();
        if (division.getInfo().getLifeCycleState() == LifeCycle.State.STARTING) {
            synchronized (division) {
                if (division.getInfo().getLifeCycleState() == LifeCycle.State.STARTING
                        && division.getRaftConf().getPeer(division.getId()) != null) {
                    internals.startVoting(division);
                }
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next purge makes up for a failed one.
    private void shorten() throws IOException {
        // Writing a large snapshot no more often than that keeps its cost in proportion to the log's.
        if (snapshotWanted || replica.bytesSinceSnapshot() >= Math.max(tuning.snapshotEveryBytes(), snapshotBytes)) {
            snapshotWanted = false;
            Snapshot snapshot = replica.snapshot();
            Bytes encoded = snapshot.encode();
            folder.save(encoded);
            life.machine().saved(snapshot.last());
            snapshotBytes = encoded.length();
        }
        SnapshotInfo saved = life.machine().getLatestSnapshot();
        if (saved != null) {
            // The entry before the first one needed stays too: it shows that the logs match.
            long keepFrom = Math.min(saved.getIndex(), appenders.firstNeeded(tuning.admission()) - 1);
            if (keepFrom < saved.getIndex() && folder.logBytes() > MAX_BACKLOG_BYTES) {
                keepFrom = saved.getIndex();
            }
            latest().getRaftLog().purge(keepFrom - 1);
        }
    }

    private void restart(CheckedRunnable<IOException> meanwhile) {
        restarting = true;
        try {
            life.server().close();
            meanwhile.run();
            life = start();
            if (failure != null) {
                LOG.info("The cluster's log in {} works again", folder.path());
            }
            failure = null;
        } catch (IOException | RuntimeException e) {
            if (failure == null) {
                LOG.error("Cannot reopen the cluster's log in {}", folder.path(), e);
            }
            fail(e);
        } finally {
            restarting = false;
        }
    }

    private void fail(Throwable cause) {
        failure = cause;
        latest().close();
        retryAtNanos = System.nanoTime() + tuning.patience().toNanos();
    }

    private Life start() throws IOException {
        RatisMachine machine = new RatisMachine(replica, folder);
        folder.recover().ifPresent(snapshot -> {
            replica.restore(snapshot);
            machine.startFrom(snapshot.last());
            snapshotBytes = snapshot.state().length();
        });
        if (replica.broken() != null) {
            throw new OnefoldException("The cluster's state cannot be used: " + replica.broken(), replica.broken());
        }
        RaftServer server = RaftServer.newBuilder()
                .setServerId(RaftPeerId.valueOf(identity.self()))
                .setGroup(RaftGroup.valueOf(identity.groupId(), Peers.forRatis(identity.founders())))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setStateMachine(machine)
                .setProperties(tuning.properties(folder.path()))
                .setParameters(new RatisRpc(this).parameters())
                .build();
        try {
            server.start();
            return new Life(server, server.getDivision(identity.groupId()), machine);
        } catch (IOException | RuntimeException e) {
            server.close();
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            throw new OnefoldException(
                    "The cluster's log in " + folder.path() + " cannot be read: " + root.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        synchronized (this) {
            try (folder) {
                life.server().close();
            }
        }
    }
}
