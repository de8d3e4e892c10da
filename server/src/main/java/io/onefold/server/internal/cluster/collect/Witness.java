package io.onefold.server.internal.cluster.collect;

import io.onefold.core.internal.block.BlockStore;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.storage.Roots;
import io.onefold.server.internal.cluster.control.ClusterState;
import io.onefold.server.internal.cluster.control.Control;
import io.onefold.server.internal.cluster.control.Member;
import io.onefold.server.internal.cluster.control.Sweep;
import io.onefold.server.internal.cluster.control.Ticket;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps this node's sessions in step with the cluster's collections, and vouches for them in commits. */
public final class Witness {
    private final Control control;
    private final Id run;
    private final BlockStore blocks;
    private final Function<Long, Stewardship> newStewardship;
    private final ReentrantLock lock = new ReentrantLock();
    private long fence;
    private long epoch;
    private @Nullable Stewardship current;
    private boolean closed;

    Witness(Control control, Id run, BlockStore blocks, Function<Long, Stewardship> newStewardship) {
        this.control = control;
        this.run = run;
        this.blocks = blocks;
        this.newStewardship = newStewardship;
    }

    /** Throws if the sessions cannot commit. The order matters: they are still open after their pins have begun to be logged. */
    public Ticket ticket(Roots.Writers sessions) throws IOException {
        Ticket ticket = hear();
        sessions.requireEpoch();
        return ticket;
    }

    /** Acts on what this node has heard from Raft. */
    public Ticket hear() throws IOException {
        lock.lock();
        try {
            ClusterState state = control.state();
            Member self = state.layout().members().get(control.self());
            if (self != null && self.fence() != fence) {
                blocks.epochs().endLife();
                fence = self.fence();
            }
            Sweep sweep = state.sweep();
            if (current != null && !sweep.isRunning(epoch)) {
                leave();
            }
            Sweep.Run collection = sweep.run();
            if (sweep.epoch() != epoch && !closed) {
                // The marks and pins of an earlier run of this node are gone, so its collection must not go on.
                boolean isEnrolled = self != null && self.run().equals(run);
                if (isEnrolled && collection != null && collection.nodes().contains(control.self())) {
                    join(sweep.epoch());
                }
                epoch = sweep.epoch();
            }
            return new Ticket(control.self(), fence, epoch);
        } finally {
            lock.unlock();
        }
    }

    private void join(long next) {
        Stewardship joined = newStewardship.apply(next);
        current = joined;
        blocks.epochs().begin(joined.pins());
        try {
            blocks.showPending(joined.pins());
        } catch (IOException e) {
            joined.pins().fail(e);
        }
    }

    private void leave() throws IOException {
        Stewardship left = current;
        current = null;
        blocks.epochs().end();
        if (left != null) {
            left.scratch().close();
        }
    }

    /** This node's part in the collection of that epoch. */
    Stewardship in(long wanted) throws IOException {
        lock.lock();
        try {
            hear();
            if (current == null || epoch != wanted) {
                throw Steward.ended();
            }
            return current;
        } finally {
            lock.unlock();
        }
    }

    public void close() throws IOException {
        lock.lock();
        try {
            closed = true;
            leave();
        } finally {
            lock.unlock();
        }
    }
}
