package io.onefold.server.internal.cluster.raft;

import java.io.IOException;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.jspecify.annotations.Nullable;

/** Takes snapshots, and drops the log that they cover. */
final class Compaction {
    /** How much log is kept for a peer that is up but behind. */
    private static final long MAX_BACKLOG_BYTES = 256L << 20;

    private final LogFolder folder;
    private final Replica replica;
    private final Appenders appenders;
    private final Tuning tuning;
    private volatile boolean wanted;

    Compaction(LogFolder folder, Replica replica, Appenders appenders, Tuning tuning) {
        this.folder = folder;
        this.replica = replica;
        this.appenders = appenders;
        this.tuning = tuning;
    }

    void wantSnapshot() {
        wanted = true;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next purge makes up for a failed one.
    void runIfDue(RatisMachine machine, RaftLog log) throws IOException {
        if (isDue(machine.getLatestSnapshot())) {
            wanted = true;
            Snapshot snapshot = replica.snapshot();
            folder.save(snapshot.encode());
            machine.saved(snapshot.last());
            wanted = false;
        }
        SnapshotInfo saved = machine.getLatestSnapshot();
        if (saved != null) {
            // After a restart Ratis reads entries again that the replica has had.
            long covered =
                    Math.min(saved.getIndex(), machine.getLastAppliedTermIndex().getIndex());
            // The entry before the first one needed stays too: it shows that the logs match.
            long keepFrom = Math.min(covered, appenders.firstNeeded(tuning.admission()) - 1);
            if (keepFrom < covered && folder.logBytes() > MAX_BACKLOG_BYTES) {
                keepFrom = covered;
            }
            log.purge(keepFrom - 1);
        }
    }

    /** A large snapshot waits for as much log, which keeps its cost in proportion. */
    private boolean isDue(@Nullable SnapshotInfo last) {
        long lastBytes = last == null ? 0 : last.getFiles().getFirst().getFileSize();
        return replica.appliedIndex() >= 0
                && (wanted || replica.bytesSinceSnapshot() >= Math.max(tuning.snapshotEveryBytes(), lastBytes));
    }
}
