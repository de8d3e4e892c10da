package io.onefold.core.internal.block;

import io.onefold.core.Address;
import io.onefold.core.SessionExpiredException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One session's epoch, and the blocks that it needs. A pin covers a block's descendants, so writing a node frees the pins
 * of its children, and a stream of any length holds only a few.
 */
public final class Pins {
    private final Epochs epochs;
    private final long serial;
    private final long life;
    private final long sweepClockAtStart;
    private final ReentrantLock lock = new ReentrantLock();

    private final Set<Address> blocks = new HashSet<>();

    /** The base of the block being added. Once that block can be found, its own pin covers it. */
    private @Nullable Address base;

    private long epoch;
    private boolean expired;

    Pins(Epochs epochs, long serial) {
        this.epochs = epochs;
        this.serial = serial;
        life = epochs.life();
        epoch = epochs.current();
        sweepClockAtStart = epochs.sweepClock();
    }

    long life() {
        return life;
    }

    /** Pins a block whose bytes the session has, and so can store again. */
    void pin(Address block) {
        pin(block, Epochs.Watcher::keepAlone);
    }

    private void pin(Address block, BiConsumer<Epochs.Watcher, Address> notice) {
        lock.lock();
        try {
            blocks.add(block);
            Epochs.Watcher watcher = epochs.watcher();
            if (watcher != null) {
                notice.accept(watcher, block);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Pins blocks that the session knows only by address. Unless they are pinned already, only its epoch has kept them. */
    public void adopt(Collection<Address> handles) throws SessionExpiredException {
        lock.lock();
        try {
            if (!blocks.containsAll(handles)) {
                requireEpoch();
                handles.stream()
                        .filter(handle -> !blocks.contains(handle))
                        .forEach(handle -> pin(handle, Epochs.Watcher::keep));
            }
        } finally {
            lock.unlock();
        }
    }

    void pinBase(@Nullable Address address) {
        lock.lock();
        try {
            base = address;
            Epochs.Watcher watcher = epochs.watcher();
            if (watcher != null && address != null) {
                watcher.keepBase(address);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Frees the pins that a block, which is pinned and can now be found, covers. */
    void covered(List<Address> references) {
        lock.lock();
        try {
            references.forEach(blocks::remove);
            base = null;
        } finally {
            lock.unlock();
        }
    }

    /** Whether something that was looked up before the latest pin may have been swept in between. */
    boolean mayBeTooLate() {
        return sweepClockAtStart % 2 == 1 || epochs.sweepClock() != sweepClockAtStart;
    }

    public void requireEpoch() throws SessionExpiredException {
        lock.lock();
        try {
            if (expired || life != epochs.life()) {
                throw new SessionExpiredException(
                        "a collection stopped waiting for this slow request, and may have taken what it had looked at: try again");
            }
        } finally {
            lock.unlock();
        }
    }

    public void renew() {
        lock.lock();
        try {
            epoch = epochs.current();
            expired = false;
        } finally {
            lock.unlock();
        }
    }

    void release() {
        epochs.leave(serial);
    }

    void showAll(Epochs.Watcher watcher) {
        lock.lock();
        try {
            blocks.forEach(watcher::keep);
            if (base != null) {
                watcher.keepBase(base);
            }
        } finally {
            lock.unlock();
        }
    }

    boolean holdsEpochBefore(long newEpoch) {
        lock.lock();
        try {
            return epoch < newEpoch && !expired;
        } finally {
            lock.unlock();
        }
    }

    void expireBefore(long newEpoch) {
        lock.lock();
        try {
            expired = epoch < newEpoch;
        } finally {
            lock.unlock();
        }
    }
}
