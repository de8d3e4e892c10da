package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network;
import io.onefold.server.internal.cluster.raft.Consensus.Machine;
import java.io.Closeable;
import java.io.IOException;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.util.function.CheckedRunnable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Ratis running on a folder. Ratis is restarted when it has stopped itself, when its disk has failed,
 * and to take in a leader's snapshot, since its own way of doing that syncs nothing before it drops the log.
 */
final class Host implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Host.class);
    /** Reopening a failed log is tried ever more rarely, but at least once in this many times the patience. */
    private static final int MAX_BACKOFF = 12;

    private final LogFolder folder;
    private final Identity identity;
    private final Wire wire;
    private final Replica replica;
    private final Tuning tuning;
    private final RatisInternals internals = new RatisInternals();
    private final Appenders appenders = new Appenders();
    private final ClientId client = ClientId.randomId();
    private final Compaction compaction;

    private volatile Ratis ratis;
    private volatile @Nullable Throwable failure;
    private volatile boolean restarting;
    private volatile boolean closed;
    private int backoff;
    private long retryAtNanos = System.nanoTime();

    Host(LogFolder folder, Identity identity, Network network, Machine machine, Tuning tuning) throws IOException {
        this.folder = folder;
        this.identity = identity;
        this.wire = new Wire(network, identity.group());
        this.replica = new Replica(machine);
        this.tuning = tuning;
        this.compaction = new Compaction(folder, replica, appenders, tuning);
        this.ratis = Ratis.start(this);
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
        return ratis.division();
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
        compaction.wantSnapshot();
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
        Throwable cause = fault();
        boolean resting = System.nanoTime() - retryAtNanos < 0;
        if (closed || (resting && failure != null)) {
            return;
        }
        if (cause != null && failure == null) {
            LOG.error(
                    "The cluster's log in {} has failed, and this node serves nothing meanwhile", folder.path(), cause);
            fail(cause);
        } else if (cause != null || ratis.needsRestart()) {
            restart(() -> {});
        } else {
            try {
                ratis.fitRole();
                if (!resting) {
                    compaction.runIfDue(ratis.machine(), latest().getRaftLog());
                }
            } catch (IOException | RuntimeException e) {
                if (latest().getInfo().isAlive()) {
                    LOG.warn("Cannot shorten the cluster's log in {}: {}", folder.path(), e.toString());
                    retryAtNanos = System.nanoTime() + tuning.patience().toNanos();
                }
            }
        }
    }

    private @Nullable Throwable fault() {
        Throwable cause = failure != null ? failure : replica.broken();
        return cause != null ? cause : ratis.machine().failure();
    }

    private void restart(CheckedRunnable<IOException> meanwhile) {
        restarting = true;
        try {
            ratis.close();
            meanwhile.run();
            ratis = Ratis.start(this);
            if (failure != null) {
                LOG.info("The cluster's log in {} works again", folder.path());
            }
            failure = null;
            backoff = 0;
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
        backoff = Math.min(backoff + 1, MAX_BACKOFF);
        retryAtNanos = System.nanoTime() + backoff * tuning.patience().toNanos();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        synchronized (this) {
            try (folder) {
                ratis.close();
            }
        }
    }
}
