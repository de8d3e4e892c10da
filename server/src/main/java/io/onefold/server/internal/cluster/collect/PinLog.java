package io.onefold.server.internal.cluster.collect;

import io.onefold.core.Address;
import io.onefold.core.internal.block.Epochs;
import io.onefold.core.internal.format.ByteSink;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The pins of this node's sessions that the stewards have not heard yet. One that cannot be kept fails the collection, not the write. */
final class PinLog implements Epochs.Watcher {
    private final Scratch scratch;
    private final ReentrantLock lock = new ReentrantLock();
    private Spool pins;
    private boolean usesFirst = true;
    private @Nullable IOException failure;

    PinLog(Scratch scratch) {
        this.scratch = scratch;
        pins = new Spool(scratch, 'a');
    }

    @Override
    public void keep(Address block) {
        note(new Mark(block, Mark.TRACED));
    }

    @Override
    public void keepAlone(Address block) {
        note(new Mark(block, Mark.KEPT));
    }

    @Override
    public void keepBase(Address base) {
        note(new Mark(base, Mark.BASE));
    }

    private void note(Mark pin) {
        lock.lock();
        try {
            if (failure == null) {
                pins.push(pin.writeTo(new ByteSink()).view());
            }
        } catch (IOException e) {
            failure = e;
        } finally {
            lock.unlock();
        }
    }

    void fail(IOException cause) {
        lock.lock();
        try {
            failure = cause;
        } finally {
            lock.unlock();
        }
    }

    /** All the pins so far, which must be popped before the next call. */
    Spool take() throws IOException {
        lock.lock();
        try {
            if (failure != null) {
                throw failure;
            }
            Spool taken = pins;
            usesFirst = !usesFirst;
            pins = new Spool(scratch, usesFirst ? 'a' : 'b');
            return taken;
        } finally {
            lock.unlock();
        }
    }
}
