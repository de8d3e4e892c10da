package io.onefold.server.internal.cluster.raft;

import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.raft.Consensus.Machine;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.util.function.CheckedRunnable;
import org.jspecify.annotations.Nullable;

/** This node's copy of the replicated state. It outlives Ratis's restarts, and ignores entries that it has had before. */
final class Replica {
    /** A change of leader begins a file, which takes a block of the disk. */
    private static final int GROUP_ENTRY_BYTES = 4096;

    private final Machine machine;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition advanced = lock.newCondition();
    private final Map<Long, Expected> expected = new ConcurrentHashMap<>();
    private Sessions sessions = new Sessions();
    private Bytes group = Bytes.EMPTY;
    private volatile TermIndex applied = TermIndex.INITIAL_VALUE;
    private final AtomicLong bytesSinceSnapshot = new AtomicLong();
    private volatile @Nullable Throwable broken;

    private record Expected(String origin, long run, CompletableFuture<Bytes> reply) {}

    Replica(Machine machine) {
        this.machine = machine;
    }

    long appliedIndex() {
        return applied.getIndex();
    }

    long bytesSinceSnapshot() {
        return bytesSinceSnapshot.get();
    }

    /** What the machine threw. Its state is then unknown, and stays so. */
    @Nullable
    Throwable broken() {
        return broken;
    }

    /** Completes with the reply, once this node's command has been applied here. */
    CompletableFuture<Bytes> expect(Command command) {
        CompletableFuture<Bytes> reply = new CompletableFuture<>();
        expected.put(command.number(), new Expected(command.origin(), command.run(), reply));
        return reply;
    }

    void forget(long number) {
        expected.remove(number);
    }

    void apply(LogEntryProto entry) {
        advance(TermIndex.valueOf(entry), () -> {
            if (entry.hasConfigurationEntry()) {
                group = Bytes.of(entry.toByteArray());
                bytesSinceSnapshot.addAndGet(GROUP_ENTRY_BYTES);
            } else {
                Command command = Command.decode(
                        Bytes.of(entry.getStateMachineLogEntry().getLogData().toByteArray()));
                sessions.applyOnce(command, machine);
                bytesSinceSnapshot.addAndGet(entry.getSerializedSize());
                answer(command.number());
            }
        });
    }

    void restore(Snapshot snapshot) {
        advance(snapshot.last(), () -> {
            sessions = Sessions.decode(snapshot.sessions());
            machine.restore(snapshot.state());
            group = snapshot.group().copy();
            bytesSinceSnapshot.set(0);
            expected.keySet().forEach(this::answer);
        });
    }

    Snapshot snapshot() {
        lock.lock();
        try {
            if (broken != null) {
                throw new IllegalStateException("the state is unknown", broken);
            }
            bytesSinceSnapshot.set(0);
            return new Snapshot(applied, group, sessions.encode(), machine.snapshot());
        } finally {
            lock.unlock();
        }
    }

    boolean awaitApplied(long index, long timeoutNanos) throws InterruptedException {
        if (appliedIndex() < index && lock.tryLock(timeoutNanos, TimeUnit.NANOSECONDS)) {
            try {
                for (long left = timeoutNanos; appliedIndex() < index && left > 0; ) {
                    left = advanced.awaitNanos(left);
                }
            } finally {
                lock.unlock();
            }
        }
        return appliedIndex() >= index;
    }

    private void advance(TermIndex to, CheckedRunnable<IOException> change) {
        lock.lock();
        try {
            if (broken == null && to.getIndex() > appliedIndex()) {
                change.run();
                applied = to;
                advanced.signalAll();
            }
        } catch (IOException | RuntimeException | Error e) {
            broken = e;
        } finally {
            lock.unlock();
        }
    }

    private void answer(long number) {
        Expected waiter = expected.get(number);
        Bytes reply = waiter == null ? null : sessions.reply(waiter.origin(), waiter.run(), number);
        if (waiter != null && reply != null) {
            waiter.reply().complete(reply.copy());
        }
    }
}
