package io.onefold.server.internal.cluster.raft;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.format.Bytes;
import java.io.IOException;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Hands this node's commands to each leader in turn until they come back through the log. */
final class Submitter {
    private static final int MAX_PENDING = 128;
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Host host;
    private final Watch watch;
    private final Semaphore room = new Semaphore(MAX_PENDING, true);
    private final TreeSet<Long> pending = new TreeSet<>();
    private long lastNumber;

    Submitter(Host host, Watch watch) {
        this.host = host;
        this.watch = watch;
    }

    Bytes submit(Bytes body) throws IOException {
        long deadline = System.nanoTime() + host.tuning().patience().toNanos();
        watch.requireHope(deadline, null);
        try {
            if (!room.tryAcquire(host.tuning().patience().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new StoreUnavailableException("Too many changes are waiting for the cluster's log");
            }
        } catch (InterruptedException e) {
            throw Wire.interrupted();
        }
        Command command = begin(body);
        try {
            return deliver(command.encode(), host.replica().expect(command), deadline);
        } finally {
            host.replica().forget(command.number());
            end(command);
            room.release();
        }
    }

    /** A leader that has taken a command commits it or loses its term, so nothing is sent twice to the same one. */
    private Bytes deliver(Bytes command, CompletableFuture<Bytes> applied, long deadline) throws IOException {
        Watch.Leader asked = null;
        CompletableFuture<Bytes> taken = CompletableFuture.completedFuture(Bytes.EMPTY);
        IOException refusal = null;
        long looks = 0;
        do {
            watch.requireHope(deadline, refusal);
            boolean refused = taken.state() == Future.State.FAILED;
            if (refused && taken.exceptionNow() instanceof IOException cause) {
                refusal = cause;
            }
            Watch.Leader leader = watch.leader().orElse(null);
            if (leader != null && (!leader.equals(asked) || (refused && looks % 8 == 0))) {
                asked = leader;
                taken = host.wire()
                        .send(
                                leader.peer(),
                                Wire.Kind.SUBMIT,
                                command,
                                host.tuning().silence());
            }
            if (looks++ > 0) {
                host.internals().wakeApplier(host.latest());
            }
        } while (!Wire.settles(applied, LOOK_NANOS));
        return Wire.await(applied);
    }

    private synchronized Command begin(Bytes body) {
        pending.add(++lastNumber);
        return new Command(host.identity().self(), host.identity().run(), lastNumber, pending.first(), body);
    }

    private synchronized void end(Command command) {
        pending.remove(command.number());
    }
}
