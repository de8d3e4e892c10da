package io.onefold.core.internal.collect;

import io.onefold.core.Address;
import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.block.Epochs;
import io.onefold.core.internal.index.IndexLease;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Where writers' pins meet the sweeper. A pin waits here until it is marked, and the sweeper removes entries only while it
 * holds the gate and no pin waits. So a writer that pins and then finds a block may rely on it.
 */
final class PinGate implements Epochs.Watcher {
    /** A pin may name what its session has not stored yet, or never will. */
    private static final Tracer.Faults IGNORED = new Tracer.Faults() {
        @Override
        public void missing(Address block) {}

        @Override
        public void unreadable(Address block, CorruptDataException cause) {}

        @Override
        public void suspect(Address block) {}
    };

    /** What the sweeper does while no pin can be taken. */
    interface Removal {
        void run() throws IOException;
    }

    private final Tracer tracer;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final AddressStack toTrace;
    private final AddressStack alone;
    private final AddressStack bases;
    private boolean tracing = true;
    private @Nullable IOException failure;

    PinGate(Tracer tracer, IndexLease lease, long memoryBytes) {
        this.tracer = tracer;
        toTrace = new AddressStack(lease, 't', memoryBytes / 3);
        alone = new AddressStack(lease, 'a', memoryBytes / 3);
        bases = new AddressStack(lease, 'b', memoryBytes / 3);
    }

    @Override
    public void keep(Address block) {
        lock.lock();
        try {
            push(tracing ? toTrace : alone, block);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void keepAlone(Address block) {
        push(alone, block);
    }

    @Override
    public void keepBase(Address base) {
        push(bases, base);
    }

    /** A pin that cannot be kept fails the collection, not the write. */
    private void push(AddressStack stack, Address address) {
        lock.lock();
        try {
            if (failure == null) {
                stack.push(address);
            }
        } catch (IOException e) {
            failure = e;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Traces the pins that cover descendants. Call it when no older session can take any more: what a newer one knows by
     * address was reached from the roots, or pinned by whoever wrote it.
     */
    void trace(Tracer.Faults faults) throws IOException {
        lock.lock();
        try {
            tracing = false;
        } finally {
            lock.unlock();
        }
        for (List<Address> pins = pop(toTrace); !pins.isEmpty(); pins = pop(toTrace)) {
            tracer.trace(pins, faults);
        }
    }

    /** Marks the pins that wait, but for a few that came meanwhile. */
    void catchUp() throws IOException {
        for (int marked = markSome(); marked >= tracer.batchSize(); ) {
            marked = markSome();
        }
    }

    void whileClosed(Removal removal) throws IOException {
        catchUp();
        lock.lock();
        try {
            for (int marked = markSome(); marked > 0; ) {
                marked = markSome();
            }
            removal.run();
        } finally {
            lock.unlock();
        }
    }

    private int markSome() throws IOException {
        List<Address> blocks = pop(alone);
        List<Address> pinnedBases = pop(bases);
        tracer.markAlone(blocks, IGNORED);
        tracer.markBases(pinnedBases);
        return blocks.size() + pinnedBases.size();
    }

    private List<Address> pop(AddressStack stack) throws IOException {
        lock.lock();
        try {
            if (failure != null) {
                throw failure;
            }
            return stack.pop(tracer.batchSize());
        } finally {
            lock.unlock();
        }
    }
}
