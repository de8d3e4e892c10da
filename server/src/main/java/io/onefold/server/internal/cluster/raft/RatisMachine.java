package io.onefold.server.internal.cluster.raft;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/** What Ratis drives, for one of its lives. Snapshots are taken and installed around it, by the {@link Host}. */
final class RatisMachine extends BaseStateMachine {
    private final Replica replica;
    private final LogFolder folder;
    private volatile @Nullable SnapshotInfo snapshot;
    private volatile @Nullable Throwable failure;
    private volatile Runnable whenClosed = () -> {};
    private volatile boolean closed;
    private boolean appliedAny;

    RatisMachine(Replica replica, LogFolder folder) {
        this.replica = replica;
        this.folder = folder;
    }

    void startFrom(TermIndex last) {
        saved(last);
        setLastAppliedTermIndex(last);
    }

    void saved(TermIndex last) {
        snapshot = new SingleFileSnapshotInfo(new FileInfo(folder.snapshotFile(), null), last);
    }

    void whenClosed(Runnable task) {
        whenClosed = task;
    }

    /** Why the log can no longer be written. */
    @Nullable
    Throwable failure() {
        return failure;
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return snapshot;
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        apply(transaction.getLogEntry());
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    @Override
    public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto group) {
        apply(LogEntryProto.newBuilder()
                .setTerm(term)
                .setIndex(index)
                .setConfigurationEntry(group)
                .build());
    }

    private void apply(LogEntryProto entry) {
        if (!appliedAny) {
            appliedAny = true;
            try {
                folder.logIsNotEmpty();
            } catch (IOException e) {
                failure = e;
            }
        }
        replica.apply(entry);
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    }

    /** Ratis waits for this before it counts entries as written. */
    @Override
    public CompletableFuture<Void> flush(long index) {
        try {
            folder.syncNewSegments();
            return CompletableFuture.completedFuture(null);
        } catch (IOException e) {
            failure = e;
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        if (failure == null && !closed) {
            failure = cause;
        }
    }

    @Override
    public void close() {
        closed = true;
        whenClosed.run();
    }
}
