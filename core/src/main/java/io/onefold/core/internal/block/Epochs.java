package io.onefold.core.internal.block;

import io.onefold.core.Address;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Tells a collection what the open sessions need. Each collection starts an epoch, and waits for the sessions of earlier
 * ones to end or expires them. A later session can have reached only what the roots named when it began, and what has
 * been pinned since.
 */
public final class Epochs {
    /** A collection's ear. Calls come from writers' threads, and return once the sweeper is sure to honour them. */
    public interface Watcher {
        /** Keeps a block, its base and its descendants. */
        void keep(Address block);

        /** Keeps a block and its base. Its descendants have pins of their own. */
        void keepAlone(Address block);

        /** Keeps a block for its bytes alone. */
        void keepBase(Address base);
    }

    /** By serial number, so that the same run visits them in the same order. */
    private final Map<Long, Pins> open = new ConcurrentHashMap<>();

    private final AtomicLong serials = new AtomicLong();
    private volatile long current;
    private volatile @Nullable Watcher watcher;

    /** Odd while a sweep runs. */
    private volatile long sweepClock;

    private final AtomicLong life = new AtomicLong();

    long life() {
        return life.get();
    }

    /** Makes the open sessions void for good, since a collection has gone ahead without hearing their pins. */
    public void endLife() {
        life.incrementAndGet();
    }

    Pins enter() {
        long serial = serials.incrementAndGet();
        Pins pins = new Pins(this, serial);
        open.put(serial, pins);
        return pins;
    }

    void leave(long serial) {
        open.remove(serial);
    }

    long current() {
        return current;
    }

    long sweepClock() {
        return sweepClock;
    }

    @Nullable
    Watcher watcher() {
        return watcher;
    }

    /**
     * Shows {@code collection} every pin, from those held now until {@link #end}, and starts an epoch. A commit pins the
     * value that it replaces, so no root that a session of the new epoch can see slips past a scan that starts after this.
     */
    public void begin(Watcher collection) {
        watcher = collection;
        open.values().forEach(pins -> pins.showAll(collection));
        synchronized (this) {
            current++;
        }
    }

    public boolean hasOlderSessions() {
        return open.values().stream().anyMatch(pins -> pins.holdsEpochBefore(current));
    }

    /** Afterwards no session of an earlier epoch can pin a block that it only looked at. */
    public void expireOlderSessions() {
        open.values().forEach(pins -> pins.expireBefore(current));
    }

    /** From here on a pin may come too late, so whoever takes one must look the block up again. */
    public synchronized void beginSweep() {
        sweepClock++;
    }

    public synchronized void end() {
        sweepClock += sweepClock % 2;
        watcher = null;
    }
}
